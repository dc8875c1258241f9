#!/usr/bin/env bash
# Usage: tests/package.sh BUILD_DIR [DEPENDENCY_PREFIX]
# Unpacks the CPack archive elsewhere and runs it, then builds tests/consumer against it with pkg-config and with
# find_package, and from the sources with FetchContent.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(cd "$1" && pwd)
deps=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "tests/package.sh failed at line $LINENO" >&2' ERR

cpack --config "$build/CPackConfig.cmake" -B "$scratch/archive" >/dev/null
prefix="$scratch/some place"
mkdir "$prefix"
tar -xzf "$scratch"/archive/*.tar.gz -C "$prefix" --strip-components=1
cd "$scratch"

echo "== The archive"
for binary in "$prefix"/bin/* "$prefix"/lib*/libspvopt{,-khronos}.so "$prefix"/lib*/spvopt/*.so*; do
  # Every library must come from the archive or from the system, and none from where it was built.
  if ldd "$binary" | grep -F ' => ' | grep -vF "=> $prefix/" | grep -vE '=> (/usr)?/lib'; then
    echo "$binary needs the libraries above" >&2
    exit 1
  fi
done
"$prefix/bin/spv-opt" "$root/tests/consumer/shader.spvasm" -o fast.spv
PATH="$prefix/libexec/spvopt:$PATH" spirv-opt --relax-float-ops fast.spv -S -o relaxed.spvasm
grep -q OpEntryPoint relaxed.spvasm
[[ ! -e $build/spv-run ]] || "$prefix/bin/spv-run" --help >/dev/null
[[ ! -e $prefix/bin/spirv-opt ]]
grep -q mem2reg "$prefix/share/man/man1/spv-opt.1"
[[ -s $prefix/share/doc/spv-opt/LICENSE && -s $prefix/share/doc/spv-opt/THIRD_PARTY_NOTICES.md ]]

echo "== Consumers with pkg-config"
"$prefix/bin/spv-opt" -O0 "$root/tests/consumer/shader.spvasm" -o plain.spv
library_dir=$(dirname "$prefix"/lib*/libspvopt.so)
export PKG_CONFIG_PATH=$library_dir/pkgconfig
"$prefix/bin/spv-opt" --version | grep -F "$(pkg-config --modversion spvopt)" >/dev/null
for package in spvopt spvopt-static; do
  # xargs undoes the quoting of the space in the prefix.
  pkg-config --cflags --libs $package | xargs cc "$root/tests/consumer/use.c" -o $package
  ./$package plain.spv fast.spv
done
[[ $(readelf -d spvopt) == *libspvopt.so* && $(readelf -d spvopt-static) != *libspvopt* ]]

echo "== Inside the compiler"
printf '#version 450\nvoid main() { float unused = 1.0; }\n' >shader.comp
export SPV_OPT_FLAGS=--time-report
[[ $(PATH="$prefix/libexec/spvopt/compilers:$PATH" glslc -O shader.comp -o launched.spv 2>&1) == *mem2reg* ]]
# Only a compiler that loads the optimizer can be given another.
if [[ $(ldd "$(type -P glslc)") == *libSPIRV-Tools-opt* ]]; then
  LD_LIBRARY_PATH=$library_dir LD_PRELOAD=libspvopt-khronos.so glslc -O shader.comp -o preloaded.spv 2>/dev/null
  cmp launched.spv preloaded.spv
fi
unset SPV_OPT_FLAGS
# The library stays in a program that calls it only through another, as the users of shaderc do.
pkg-config --cflags --libs spvopt-khronos spvopt | xargs cc -Wl,--as-needed "$root/tests/consumer/use.c" -o ahead
[[ $(readelf -d ahead) == *libspvopt-khronos.so.0* ]]
./ahead plain.spv fast.spv

echo "== Programs for version 0.1"
# Such a program asks for this file and these symbols, and lays out its structs as the headers of that version say.
[[ $(readelf -d "$library_dir/libspvopt.so") == *'soname: [libspvopt.so.0]'* ]]
nm -D --defined-only --format=just-symbols "$library_dir/libspvopt.so.0" >symbols
if grep -vxFf symbols "$root/tests/consumer/symbols-0.1.txt"; then
  echo "the library has lost the symbols above" >&2
  exit 1
fi
release=6dbc8c9
if git -C "$root" cat-file -e $release 2>/dev/null; then
  git -C "$root" archive --prefix=0.1/ $release include examples tests/consumer | tar -x
  for program in tests/consumer/use.cpp examples/promote_operands.cpp; do
    pkg-config --libs spvopt | xargs c++ -std=c++20 -I0.1/include 0.1/$program -o "$(basename $program .cpp)"
  done
  ./use plain.spv fast.spv
  "$prefix/bin/spv-opt" -O0 "$root/tools/benchmark/kernels/matmul_rust_range.spvasm" -o kernel.spv
  [[ $(./promote_operands kernel.spv promoted.spv) == *elements ]]
else
  echo "note: this clone lacks the commit of version 0.1, so its programs are not built"
fi

# Builds and tests the consumer in the folder $1, with the other arguments for CMake.
consume() {
  cmake -S "$root/tests/consumer" -B "$1" -G Ninja "${@:2}" >/dev/null &&
    cmake --build "$1" --target programs plain_shaders fast_shaders | sed '/^\[/d' &&
    ctest --test-dir "$1" --output-on-failure --no-tests=error
}

echo "== A consumer with find_package"
consume installed -DCMAKE_PREFIX_PATH="$prefix"

echo "== A consumer with FetchContent, which takes the last commit"
fetch=(-DCMAKE_PREFIX_PATH="$deps" -DSPVOPT_GIT_URL="file://$root" -DSPVOPT_GIT_TAG="$(git -C "$root" rev-parse HEAD)")
# A unity build only saves time here. Files that clash within a group can still be compiled one by one.
consume fetched "${fetch[@]}" -DCMAKE_UNITY_BUILD=ON || consume fetched "${fetch[@]}" -DCMAKE_UNITY_BUILD=OFF
