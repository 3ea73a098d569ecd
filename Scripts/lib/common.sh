# shellcheck shell=bash
# Set-up shared by the scripts. Source it; it runs nothing.

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# Guests, toolchains and the Python environment are large, so they live outside the work tree.
cache=${PETDOOR_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/petdoord}
libraries=(libsystemd-dev libdbus-1-dev libgpiod-dev libbluetooth-dev libsqlite3-dev libmosquitto-dev
  libcurl4-openssl-dev libmicrohttpd-dev libgnutls28-dev libqrencode-dev nettle-dev)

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

# Puts conda-forge's build of the ntfy server on PATH; Debian 12 has none. A .conda file is a zip of two archives.
need_ntfy() {
  local name=ntfy-2.21.0-h280c20c_0 sum=c88c565cafd9e4b8071235e84c0bd3b2eef76eb709e036fb71cc5ffc5a8f2b85
  if [ ! -d "$cache/$name" ]; then
    need_packages curl ca-certificates unzip zstd
    mkdir -p "$cache/$name.new"
    curl -fsSL --retry 3 -o "$cache/$name.conda" "https://conda.anaconda.org/conda-forge/linux-64/$name.conda"
    sha256sum --quiet --check <<<"$sum  $cache/$name.conda"
    unzip -p "$cache/$name.conda" "pkg-$name.tar.zst" | tar --zstd -x -C "$cache/$name.new" bin/ntfy
    mv "$cache/$name.new" "$cache/$name"
  fi
  PATH=$cache/$name/bin:$PATH
}
