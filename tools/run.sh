#!/usr/bin/env bash
# Usage: tools/run.sh [spv-opt arguments]
# Installs the dependencies, builds build/spv-opt when needed and runs it. With no arguments it shows an example.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
build spvopt-installed
(($# == 0)) || exec "$build_dir/spv-opt" "$@"

shader=shaders/examples/tone_map.frag
glslangValidator -V --quiet "$root/$shader" -o "$build_dir/example.spv"
show_code() { "$build_dir/spv-opt" "$@" "$build_dir/example.spv" -S -o - | sed -n '/= OpFunction /,$p'; }

echo "== $shader, as glslangValidator compiles it"
show_code -O0
printf '\n== After spv-opt\n'
show_code
echo
"$build_dir/spv-opt" --stats "$build_dir/example.spv" -o "$build_dir/example.opt.spv" 2>&1
printf '\nOptimize your own with: build/spv-opt in.spv -o out.spv\n'
