#!/usr/bin/env bash
# Usage: tests/cargo.sh BUILD_DIR [DEPENDENCY_PREFIX]
# Checks the crate in rust/ with rustfmt, clippy and its tests, against an installation of that build. Then a new
# project depends on the last commit by its git URL. The first run installs Rust from conda-forge into a cache.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/tools/packages.sh"
deps=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "tests/cargo.sh failed at line $LINENO" >&2' ERR

# Left out is the C toolchain that conda-forge adds: its C library is older than the one that the build was made with.
toolchain=(--no-deps rust=1.96 "rust-std-$(uname -m)-unknown-linux-gnu=1.96")
if conda_installer >/dev/null; then
  cached_environment rust "${toolchain[@]}"
  PATH=$cache_dir/rust/bin:$PATH
fi
has cargo || fail "found no cargo, and no micromamba, mamba or conda to install it with"

prefix="$scratch/some place"
cmake --install "$1" --prefix "$prefix" >/dev/null
export PATH=$PATH:$deps/bin CARGO_HOME=$scratch/home CARGO_TARGET_DIR=$scratch/target CARGO_TERM_QUIET=true

echo "== The crate, with SPV_OPT_PREFIX"
cd "$root/rust"
cargo fmt --check
rustfmt --check --edition 2021 --config-path . "$root"/tests/consumer/cargo/{build,src/main}.rs
SPV_OPT_PREFIX=$prefix cargo clippy --all-targets -- --deny warnings
SPV_OPT_PREFIX=$prefix cargo test

echo "== A project that depends on it, with pkg-config"
cp -r "$root/tests/consumer/cargo" "$scratch/project"
cd "$scratch/project"
dependency="spv-opt = { git = \"file://$root\", rev = \"$(git -C "$root" rev-parse HEAD)\" }"
printf '%s\n' '[package]' 'name = "consumer"' 'edition = "2021"' '[dependencies]' "$dependency" \
  '[build-dependencies]' "$dependency" >Cargo.toml
"$prefix/bin/spv-opt" -O0 "$root/tests/consumer/shader.spvasm" -o shader.spv
PKG_CONFIG_PATH=$(dirname "$prefix"/lib*/pkgconfig/spvopt.pc) cargo build
# The program must find SPIRV-Tools without the search path that `cargo run` would set.
env -i "$CARGO_TARGET_DIR/debug/consumer"

echo "== The same project, from the sources"
# Compiling them would take minutes, and tests/package.sh does so for a subproject already. So this CMake configures in
# earnest, but copies the installed archive where it should build one.
cat >"$scratch/cmake" <<'END'
#!/bin/sh
[ "$1" = --build ] || exec cmake "$@"
cp "$ARCHIVE" "$(head -n 1 "$2/libraries.txt")"
END
chmod +x "$scratch/cmake"
ARCHIVE=$(echo "$prefix"/lib*/libspvopt.a) CMAKE=$scratch/cmake CMAKE_PREFIX_PATH=$deps SPV_OPT_FROM_SOURCE=1 cargo build
rm -r "$prefix"
env -i "$CARGO_TARGET_DIR/debug/consumer"
