#!/usr/bin/env bash
# Usage: tools/fuzz.sh [pipeline | reader | text | notation] [SECONDS] [libFuzzer flags]
# Installs clang, builds the libFuzzer targets in build-fuzz/, makes their seeds and runs one. The default is the
# pipeline for 1800 seconds. Findings go to build-fuzz/findings/, and a later run goes on from the same corpus.
set -euo pipefail
target=${1:-pipeline}
seconds=${2:-1800}
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
[[ $target =~ ^(pipeline|reader|text|notation)$ && $seconds =~ ^[0-9]+$ ]] ||
  fail "usage: tools/fuzz.sh [pipeline | reader | text | notation] [SECONDS] [libFuzzer flags]"
apt_install clang-14 libclang-rt-14-dev llvm-14
fuzz_dir=$root/build-fuzz
seeds=$fuzz_dir/seeds

# The shaders, and some programs of each random family.
make_module_seeds() {
  local shader flags family program out=$1
  for shader in "$root"/shaders/*/*; do
    case $shader in
      *.golden) ;;
      *.spvasm) spirv-as --target-env vulkan1.2 "$shader" -o "$out/${shader##*/}.spv" ;;
      *)
        read -ra flags <<<"$(sed -n 's|^// glslang: ||p' "$shader")"
        glslangValidator --quiet --target-env vulkan1.2 "${flags[@]}" "$shader" -o "$out/${shader##*/}.spv"
        ;;
    esac || echo "note: $shader gives no seed"
  done
  program=$(type -P spv-fuzz) || { build spv-fuzz && program=$build_dir/spv-fuzz; }
  for family in general memory storage structured; do
    "$program" --family $family --count 16 --keep --out-dir "$out" >/dev/null
  done
  find "$out" -type f ! -name '*.spv' -delete
}

make_seeds() {
  local out=$seeds.partial
  rm -rf "$out"
  mkdir -p "$out"/{pipeline,text,notation}
  make_module_seeds "$out/pipeline"
  ln -s pipeline "$out/reader"
  cp "$root"/shaders/*/*.spvasm "$out/text"
  glslangValidator --quiet -V --vn shader "$root/shaders/examples/tone_map.frag" -o "$out/text/array.h"
  iconv -t UTF-16 "$root/tests/consumer/shader.spvasm" >"$out/text/wide.spvasm"
  local notation count=0
  for notation in 4x8xf32=1,2,3,... 64xu32=random '&16xf16' 3xi8=-1,0x7f,5 2xf64=inf,1e-9 125,-1,0.5,u64=7; do
    printf %s "$notation" >"$out/notation/$((++count))"
  done
  mv "$out" "$seeds"
}

[[ -f $fuzz_dir/build.ninja ]] ||
  cmake -G Ninja -S "$root" -B "$fuzz_dir" -DCMAKE_CXX_COMPILER=clang++-14 -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_PREFIX_PATH="$deps_prefix" -DSPVOPT_LIBFUZZER=ON -DSPVOPT_BUILD_TESTS=OFF -DSPVOPT_BUILD_RUN=OFF
cmake --build "$fuzz_dir" --target spvopt-libfuzzer
[[ -d $seeds ]] || make_seeds

mkdir -p "$fuzz_dir/corpus/$target" "$fuzz_dir/findings"
exec "$fuzz_dir/spvopt-libfuzzer" --target="$target" -max_total_time="$seconds" -max_len=16384 -timeout=60 \
  -artifact_prefix="$fuzz_dir/findings/$target-" "${@:3}" "$fuzz_dir/corpus/$target" "$seeds/$target/"
