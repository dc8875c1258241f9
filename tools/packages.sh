# shellcheck shell=bash
# Sourced by the scripts that install something.

# For what only the checks and the benchmark need. It can be deleted at any time.
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/spv-opt

has() { command -v "$1" >/dev/null; }

fail() {
  echo "error: $*" >&2
  exit 1
}

# Installs those of the named Debian packages that are missing.
apt_install() {
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

conda_installer() { type -P micromamba || type -P mamba || type -P conda; }

# Makes the conda-forge environment $cache_dir/$1 from the other arguments, unless it was made from the same ones.
cached_environment() {
  local prefix=$cache_dir/$1 specs=("${@:2}")
  [[ $(cat "$prefix/.installed" 2>/dev/null) != "${specs[*]}" ]] || return 0
  echo "Installing ${specs[*]} into $prefix"
  rm -rf "$prefix"
  "$(conda_installer)" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${specs[@]}" \
    </dev/null || fail "cannot install ${specs[*]}; that takes micromamba, mamba or conda"
  # The stamp is written last, so an interrupted install starts again.
  echo "${specs[*]}" >"$prefix/.installed"
}
