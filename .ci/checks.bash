# What the checks of the deployment files share. They source this from the project's root.
# shellcheck shell=bash

passed=0
failed=0
scratch=$(mktemp -d)

# A check's background jobs end with it. Their logs are shown if it failed.
finish() {
  local status=$? job
  for job in $(jobs -p); do kill -KILL -- "-$job" 2>/dev/null || true; done
  wait 2>/dev/null
  ((status == 0)) || find "$scratch" -maxdepth 1 -name '*.log' -exec tail -v -n 20 {} + >&2
  rm -rf "$scratch"
}
trap finish EXIT
trap 'exit 1' INT TERM

# Usage: start NAME COMMAND...
# Starts a process group, with its output in $scratch/NAME.log and its id in $!.
start() { setsid "${@:2}" >"$scratch/$1.log" 2>&1 & }

# Usage: check CLAIM COMMAND...
check() {
  if "${@:2}" >/dev/null; then
    passed=$((passed + 1))
  else
    echo "${0##*/}: it is not true that $1" >&2
    failed=$((failed + 1))
  fi
}

# Usage: await CLAIM COMMAND...
# A check that may take time to come true, and without which the next ones make no sense.
await() {
  local deadline=$((SECONDS + 90))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "${0##*/}: it did not come true that $1" >&2; exit 1; }
    sleep 0.2
  done
  passed=$((passed + 1))
}

report() {
  echo "${0##*/}: $passed passed, $failed failed"
  ((failed == 0))
}

# Usage: block PAGE HEADING N
# Prints the Nth block of shell commands under a heading, and fails if there is none.
block() {
  awk -v heading="## $2" -v wanted="$3" '
    /^```/ { inside = section && $0 == "```sh" && ++count == wanted; next }
    /^## / { section = $0 == heading }
    inside' "$1" | grep ''
}

# An address of this run's own, on which the shipped ports can be used as they are.
loopback=127.$((RANDOM % 250 + 1)).$((RANDOM % 250 + 1)).$((RANDOM % 250 + 1))

# Moves the paths in its input to the scratch folder, and the addresses to that one.
localised() { sed -E "s#(^|[^[:alnum:]_/.-])/(opt|etc)/#\1$scratch/\2/#g; s#(127\.0\.0\.1|0\.0\.0\.0):#$loopback:#g"; }

# Unpacks the newest release archive at /opt/iotdb-wal in the scratch folder.
unpack_release() {
  local archive newest=
  for archive in connector/cli/target/iotdb-wal-*.tar.gz; do
    [ ! "$archive" -nt "$newest" ] || newest=$archive
  done
  mkdir -p "$scratch/opt/iotdb-wal" "$scratch/etc/iotdb-wal"
  tar -xzf "${newest:?Run mvn package first}" -C "$scratch/opt/iotdb-wal" --strip-components=1
}
