# shellcheck shell=bash
# What Scripts/bench and Scripts/soak share. Source it after Scripts/lib/common.sh; it runs nothing.

# Sets $bin: PETDOOR_BIN, or else a release build with this machine's Swift.
need_release() {
  if [ -n "${PETDOOR_BIN:-}" ]; then
    bin=$(realpath "$PETDOOR_BIN")
    return
  fi
  # shellcheck source=packaging/release.sh
  source "${project:?}/packaging/release.sh"
  need_build_tools
  local program
  for program in "${programs[@]##*/}"; do
    swift build --product "$program" --package-path "$project" "${release_flags[@]}" >&2
  done
  bin=$project/.build/release
}

# launch SCRIPT ARGUMENT...: runs it in a mount namespace where /sys/class and /sys/bus are empty, so that
# no real device is in reach.
launch() {
  local here=${project:?}/Tests/OnDemand/Benchmarks shim dbus
  need_packages gcc libc6-dev pkg-config libdbus-1-dev dbus-daemon e2fsprogs time mawk mosquitto openssl
  need_python
  need_release
  # Not /tmp, which may be in memory.
  work=$(mktemp --directory /var/tmp/petdoor-bench.XXXXXX)
  trap 'as_root rm -rf --one-file-system "$work"' EXIT
  read -ra dbus < <(pkg-config --cflags --libs dbus-1)
  gcc -O2 -Wall -Werror -o "$work/floor" "$here/baselines/floor.c" "${dbus[@]}"
  gcc -O2 -Wall -Werror -o "$work/asked" "$here/baselines/asked.c"
  for shim in adc gpio skip_waits; do gcc -O2 -Wall -Werror -shared -fPIC -o "$work/$shim.so" "$here/shims/$shim.c"; done
  as_root unshare --mount sh -ec 'mount -t tmpfs none /sys/class; mount -t tmpfs none /sys/bus; exec env "$@"' sh \
    PETDOOR_BIN="$bin" BENCH_WORK="$work" RECORD_DAYS="$project/.build/debug/record-days" PYTHONPATH="$project/Tests/Programs" \
    "$(command -v python3)" -B "$here/$1" "${@:2}"
}
