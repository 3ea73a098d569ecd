# shellcheck shell=bash disable=SC2034
# What a release is, however it is compiled. Source it after Scripts/lib/common.sh; it runs nothing.

programs=(usr/sbin/petdoord usr/bin/petdoorctl usr/bin/petdoor-mqtt usr/bin/petdoor-notify usr/bin/petdoor-web)

# The linker strips, because GNU strip drops the read-only relocation segment from what lld wrote.
release_flags=(--configuration release --static-swift-stdlib --disable-local-rpath -debug-info-format none
  -Xlinker --strip-all -Xlinker --gc-sections -Xlinker --as-needed -Xlinker -z -Xlinker relro -Xlinker -z -Xlinker now)

# For the Cortex-A53 of the Pi 3 and Zero 2, which can compute a wrong address for certain sequences of instructions.
arm64_flags=(-Xlinker --fix-cortex-a53-843419)

version=$(sed -n 's/.*let version\b.*"\(.*\)".*/\1/p' "${project:?}/Sources/Door/DoorProtocol/Version.swift")
[ -n "$version" ] || fail "Sources/Door/DoorProtocol/Version.swift names no version"

# deb_name SUITE ARCH
deb_name() {
  echo "petdoord_$version~$1_$2.deb"
}

this_suite() {
  sed -n 's/^VERSION_CODENAME=//p' /etc/os-release | tr -d '"'
}

# Sets suites and architectures from a script's arguments.
choose_targets() {
  suites=(bookworm trixie) architectures=(arm64 amd64)
  local usage="usage: ${0##*/} [--suite bookworm|trixie] [--arch arm64|amd64]"
  while [ $# -gt 0 ]; do
    case "$1 ${2:-}" in
    "--suite bookworm" | "--suite trixie") suites=("$2") ;;
    "--arch arm64" | "--arch amd64") architectures=("$2") ;;
    "--help "* | "-h "*) echo "$usage" && exit ;;
    *) fail "$usage" ;;
    esac
    shift 2
  done
}
