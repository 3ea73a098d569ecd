# shellcheck shell=bash
# Debian roots for building and trying packages. Source it after Scripts/lib/common.sh; it runs nothing.

roots=${cache:?}/roots

debian_mirror() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  echo "${mirror:-http://deb.debian.org/debian}"
}

# need_root NAME SUITE [MMDEBSTRAP_FLAG...]: makes $roots/NAME, unless it was made with these flags before.
need_root() {
  local root=$roots/$1 suite=$2
  shift 2
  need_packages mmdebstrap debian-archive-keyring
  mkdir -p "$roots"
  (
    flock 9
    [ "$(cat "$root.flags" 2>/dev/null)" != "$*" ] || exit 0
    echo "Making $root" >&2
    rm -f "$root.flags"
    as_root rm -rf --one-file-system "$root"
    # The private namespace keeps an interrupted run from leaving mounts behind.
    as_root unshare --mount mmdebstrap --quiet --mode=root --variant=apt --skip=check/qemu \
      --keyring=/usr/share/keyrings/debian-archive-keyring.gpg "$@" \
      "$suite" "$root" "deb $(debian_mirror) $suite main" >&2 || exit
    echo "$*" >"$root.flags"
  ) 9>"$root.lock"
}

# in_root ROOT [OUTSIDE INSIDE]... -- COMMAND...: runs COMMAND in ROOT with those directories mounted.
in_root() {
  # shellcheck disable=SC2016
  as_root unshare --mount sh -ec '
    root=$1 && shift
    mount -t proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    while [ "$1" != -- ]; do
      mkdir -p "$root$2"
      mount --bind "$1" "$root$2"
      shift 2
    done
    shift
    exec chroot "$root" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C.UTF-8 "$@"' sh "$@"
}

# Makes $roots/build-SUITE: headers and libraries of both architectures, and the tools that read them.
# Only trixie has a Swift compiler, so its root also compiles for bookworm.
need_build_root() {
  local suite=$1 library packages=dpkg-dev,binutils-aarch64-linux-gnu cxx=libstdc++-12-dev hook
  if [ "$suite" = bookworm ]; then
    # Seen from the compiler's root, absolute links would lead to trixie's libraries.
    # shellcheck disable=SC2016
    hook='find /usr/lib /usr/lib64 -type l -lname "/*" -exec sh -c "ln -sfnr \$(readlink \$0) \$0" {} ";"'
  else
    cxx=libstdc++-14-dev
    packages+=,swiftlang,g++,pkgconf,lintian
    # Two Swift packages cannot be installed at once, and only the arm64 runtime is wanted.
    hook='cd /var/tmp && apt-get -qq download swiftlang:arm64 && mkdir /opt/swift-arm64 &&
      dpkg-deb --fsys-tarfile swiftlang_*.deb |
      tar -x -C /opt/swift-arm64 --strip-components=5 ./usr/libexec/swift/lib/swift_static &&
      ln -s /usr/libexec/swift/lib/clang /opt/swift-arm64/clang && rm swiftlang_*.deb'
  fi
  for library in "$cxx" "${libraries[@]:?}"; do packages+=",$library,$library:arm64"; done
  # The two architectures' libpsl-dev disagree about a manual page.
  need_root "build-$suite" "$suite" --architectures=amd64,arm64 --include="$packages" \
    --dpkgopt='path-exclude=/usr/share/man/man3/*' \
    --customize-hook="chroot \"\$1\" sh -ec '$hook'"
}
