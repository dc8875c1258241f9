#!/usr/bin/env bash
# Usage: tools/test.sh [--update | Catch2 arguments]
# Installs the dependencies, builds everything and runs all tests, or those that the arguments select, such as
# '*copy_memory*'. --update stores the golden outputs under shaders/ again.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
build all

if (($# == 0)); then
  exec ctest --test-dir "$build_dir" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)"
elif [[ $1 == --update ]]; then
  SPVOPT_UPDATE_GOLDEN=1 exec "$build_dir/spvopt-tests" '[shader]'
else
  exec "$build_dir/spvopt-tests" "$@"
fi
