#!/usr/bin/env bash
# Usage: tests/package.sh BUILD_DIR [DEPENDENCY_PREFIX]
# Unpacks the CPack archive elsewhere and runs it, then builds tests/consumer against it and with FetchContent.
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
for binary in "$prefix"/bin/* "$prefix"/lib*/libspvopt.so "$prefix"/lib*/spvopt/*.so*; do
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

# Builds and tests the consumer in the folder $1, with the other arguments for CMake.
consume() {
  cmake -S "$root/tests/consumer" -B "$1" -G Ninja "${@:2}" >/dev/null &&
    cmake --build "$1" --target use_c use_cpp plain_shaders fast_shaders | sed '/^\[/d' &&
    ctest --test-dir "$1" --output-on-failure --no-tests=error
}

echo "== A consumer with find_package"
consume installed -DCMAKE_PREFIX_PATH="$prefix"

echo "== A consumer with FetchContent, which takes the last commit"
fetch=(-DCMAKE_PREFIX_PATH="$deps" -DSPVOPT_GIT_URL="file://$root" -DSPVOPT_GIT_TAG="$(git -C "$root" rev-parse HEAD)")
# A unity build only saves time here. Files that clash within a group can still be compiled one by one.
consume fetched "${fetch[@]}" -DCMAKE_UNITY_BUILD=ON || consume fetched "${fetch[@]}" -DCMAKE_UNITY_BUILD=OFF
