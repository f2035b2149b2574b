#!/usr/bin/env bash
# Starts a Canal server from canal-conf/, and returns once it listens. See docs/canal.md.
set -euo pipefail

case "$*" in
  "" | --foreground) ;;
  *)
    echo "Usage: $0 [--foreground]" >&2
    exit 2
    ;;
esac

# shellcheck source=bin/env.sh
source "$(dirname "$0")/env.sh"

conf=${CANAL_CONF:-$SLUICE_HOME/canal-conf}
logs=$("$(dirname "$0")/stop.sh" --logs)
main=dev.sluice.binlog.server.CanalMain
server=("$JAVA" "${SLUICE_JVM_FLAGS[@]}" -Duser.timezone=UTC -cp "$SLUICE_CLASSPATH" "$main" "$conf" "$logs")

umask 077
mkdir -p "$logs" || exit 2

if pid=$("$(dirname "$0")/stop.sh" --pid); then
  echo "Canal is already running, as process $pid. Stop it with bin/stop.sh." >&2
  exit 2
fi

if [ "${1:-}" = --foreground ]; then
  echo $$ >"$logs/canal.pid"
  exec "${server[@]}"
fi

if [ -f "$logs/canal.log" ]; then
  mv -f "$logs/canal.log" "$logs/canal.log.1"
fi
: >"$logs/canal.log"

# Job control gives the server a process group of its own, out of reach of the terminal's Ctrl-C.
set -m
nohup "${server[@]}" </dev/null >>"$logs/canal.log" 2>&1 &
pid=$!
set +m
echo "$pid" >"$logs/canal.pid"

SECONDS=0
until grep -q '^Ready' "$logs/canal.log"; do
  if ! kill -0 "$pid" 2>/dev/null || [ "$SECONDS" -gt 120 ]; then
    kill -9 "$pid" 2>/dev/null || true
    rm -f "$logs/canal.pid"
    echo "Canal did not start." >&2
    cat "$logs/canal.log" >&2
    exit 2
  fi
  sleep 0.1
done
cat "$logs/canal.log"
echo "Its log is $logs/canal.log. Stop it with bin/stop.sh."
