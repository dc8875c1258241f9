# shellcheck shell=bash
# Sourced by the other scripts. Installs the dependencies, and defines build().
#
# They come from a pinned conda-forge environment in .deps/. Without micromamba, mamba or conda, or with
# SPVOPT_DEPS=system, they come from Debian or Ubuntu packages. All output goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$root/build
deps_dir=$root/.deps
source "$root/tools/packages.sh"

debian_packages=(g++ cmake ninja-build ccache python3 spirv-tools spirv-headers glslang-tools glslc
  libcli11-dev nlohmann-json3-dev catch2 libvulkan-dev mesa-vulkan-drivers)

use_system_packages() {
  has apt-get || fail "found no micromamba, mamba, conda or apt-get; install one, or build with CMake as README.md says"
  echo "note: using the system's packages, whose older validator rejects newer shaders." \
    "With micromamba, mamba or conda on PATH, this script installs a current one."
  apt_install "${debian_packages[@]}"
  deps_prefix=
}

# Makes .deps/ with the installer $1. The stamp is written last, so an interrupted install starts again.
create_environment() {
  local specs
  mapfile -t specs < <(grep -v '^#' "$root/tools/environment.txt")
  has cmake || specs+=(cmake)
  has python3 || specs+=(python)
  echo "Installing the dependencies into $deps_dir"
  rm -rf "$deps_dir"
  "$1" create --yes --quiet --prefix "$deps_dir" --override-channels --channel conda-forge "${specs[@]}" ||
    fail "$1 could not install the dependencies; SPVOPT_DEPS=system uses Debian or Ubuntu packages instead"
  cp "$root/tools/environment.txt" "$deps_dir/.installed"
}

install_dependencies() {
  if [[ ${SPVOPT_DEPS:-} == system ]]; then
    use_system_packages
    return
  fi
  if ! cmp -s "$root/tools/environment.txt" "$deps_dir/.installed"; then
    local installer
    if ! installer=$(conda_installer); then
      use_system_packages
      return
    fi
    create_environment "$installer"
  fi
  if ! has "${CXX:-c++}"; then
    has apt-get || fail "found no C++ compiler; install g++ 12 or newer"
    apt_install g++
  fi
  deps_prefix=$deps_dir
  export PATH=$deps_dir/bin:$PATH
}

# Configures build/ unless it is already configured with these arguments.
configure() {
  local arguments=(-G Ninja -S "$root" -B "$build_dir" -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$deps_prefix"
    -DCMAKE_CXX_COMPILER_LAUNCHER="$(type -P ccache)" -DSPVOPT_WERROR="${SPVOPT_WERROR:-OFF}")
  local stamp=$build_dir/.configured
  [[ -f $stamp && $(<"$stamp") == "${arguments[*]}" ]] && return
  rm -f "$build_dir/CMakeCache.txt"
  cmake "${arguments[@]}"
  echo "${arguments[*]}" >"$stamp"
}

# Builds the named targets. It is silent when they are up to date.
build() {
  configure
  cmake --build "$build_dir" --target "$@" | sed -u -E '/^ninja: no work to do|Re-checking globbed directories/d'
} >&2 </dev/null

install_dependencies >&2 </dev/null
