#!/usr/bin/env bash
# Unpacks Mesa's RADV from Debian 12's backports into a cache, unless it is there, and prints that folder.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../packages.sh"

mesa=25.0.7 # driver.py reads this version's shader binaries.
folder=$cache_dir/radv-$mesa
libraries=(libllvm15 libelf1 libexpat1 libzstd1 libwayland-client0 libx11-xcb1 libxcb-dri3-0 libxcb-present0
  libxcb-randr0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxshmfence1)

debian_12_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 == "bookworm" && !found++ { print $2 }'
}

# A private source list and package index leave the system's own Mesa and apt state as they are.
unpack_mesa() {
  local mirror=$1 apt=$folder/apt version deb
  rm -rf "$apt" "$folder/mesa"
  mkdir -p "$apt"/{lists/partial,cache/archives/partial,none}
  echo "deb $mirror bookworm-backports main" >"$apt/sources.list"
  local private=(-o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/none"
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${private[@]}" -qq update --error-on=any || fail "cannot read the index of bookworm-backports"
  version=$(apt-cache "${private[@]}" madison mesa-vulkan-drivers |
    awk -v want="$mesa-" 'index($3, want) == 1 && !found++ { print $3 }')
  [[ -n $version ]] || fail "bookworm-backports does not offer Mesa $mesa"
  (cd "$apt" && apt-get "${private[@]}" -qq download "mesa-vulkan-drivers=$version" \
    libdrm{2,-amdgpu1,-common}/bookworm-backports) || fail "cannot download Mesa $mesa"
  for deb in "$apt"/*.deb; do dpkg -x "$deb" "$folder/mesa"; done
  rm -r "$apt"
  (cd "$folder" && ln -sfn "$(dirname "$(find mesa -name libvulkan_radeon.so)")" lib)
  echo '{"file_format_version": "1.0.0",
    "ICD": {"library_path": "./lib/libvulkan_radeon.so", "api_version": "1.4.305"}}' >"$folder/radeon.json"
}

install_mesa() {
  local mirror=
  if has apt-get; then mirror=$(debian_12_mirror); fi
  [[ -n $mirror ]] || fail "the counts need Mesa $mesa as Debian 12 (bookworm) builds it, and apt has no such source." \
    "Run them in a Debian 12 container."
  echo "Unpacking Mesa $mesa into $folder"
  apt_install "${libraries[@]}" || fail "cannot install ${libraries[*]}"
  unpack_mesa "$mirror"
  touch "$folder/.installed"
}

mkdir -p "$folder"
exec 9>"$folder/.lock"
flock 9
[[ -e $folder/.installed ]] || install_mesa >&2 </dev/null
echo "$folder"
