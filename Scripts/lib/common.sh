# shellcheck shell=bash
# Set-up shared by the scripts. Source it; it runs nothing.

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# Guests, toolchains and the Python environment are large, so they live outside the work tree.
cache=${PETDOOR_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/petdoord}
libraries=(libsystemd-dev libdbus-1-dev libgpiod-dev libbluetooth-dev libsqlite3-dev libmosquitto-dev
  libcurl4-openssl-dev libmicrohttpd-dev libgnutls28-dev libqrencode-dev nettle-dev zlib1g-dev)

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
need_packages() {
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  # One unreachable third-party source must not stop the install; a missing package still does.
  as_root apt-get -qq update >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 install \
    --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_tools() {
  command -v swift >/dev/null || fail "Swift 6.0 or later is needed: https://www.swift.org/install/linux/"
  need_packages pkg-config "${libraries[@]}"
}

# Puts an environment with Tests/requirements.txt first on PATH.
need_python() {
  local venv=$cache/venv wanted=$project/Tests/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    need_packages python3 python3-venv
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --requirement "$wanted"
    cp "$wanted" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
}

# Unpacks one package of conda-forge, such as linux-64/NAME-VERSION-BUILD, into $cache/NAME-VERSION-BUILD.
# Usage: need_conda_package PACKAGE SHA256. A .conda file is a zip of two archives.
need_conda_package() {
  local name=${1#*/} sum=$2
  [ ! -d "$cache/$name" ] || return 0
  need_packages curl ca-certificates unzip zstd
  mkdir -p "$cache/$name.new"
  curl -fsSL --retry 3 -o "$cache/$name.conda" "https://conda.anaconda.org/conda-forge/$1.conda"
  sha256sum --quiet --check <<<"$sum  $cache/$name.conda"
  unzip -p "$cache/$name.conda" "pkg-$name.tar.zst" | tar --zstd -x -C "$cache/$name.new"
  mv "$cache/$name.new" "$cache/$name"
}

# Puts conda-forge's build of the ntfy server on PATH; Debian 12 has none.
need_ntfy() {
  local name=ntfy-2.21.0-h280c20c_0
  need_conda_package "linux-64/$name" c88c565cafd9e4b8071235e84c0bd3b2eef76eb709e036fb71cc5ffc5a8f2b85
  PATH=$cache/$name/bin:$PATH
}

# Puts biome and tsc on PATH. Debian 12's ESLint cannot parse private fields, and its TypeScript is from 2022.
need_page_linters() {
  local biome=biome-2.4.10-hb17b654_0 typescript=typescript-5.9.3-h4fc9b5d_0
  command -v node >/dev/null || need_packages nodejs
  need_conda_package "linux-64/$biome" 0458ee4dd1ba5b25fba05b00f41222fd4537f24c09bacba898c0cfabc0a5fe92
  need_conda_package "noarch/$typescript" c475bd26480eaf4551a219f66f60eba515ecc54d119439bedd49ae0288dc8fcd
  PATH=$cache/$biome/bin:$cache/$typescript/lib/node_modules/typescript/bin:$PATH
}
