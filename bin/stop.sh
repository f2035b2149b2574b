#!/usr/bin/env bash
# Stops the Canal server that bin/startup.sh started, and returns once it is gone.
# With --pid, only prints its process id, or exits 1 if it is not running.
# With --logs, only prints the folder of its log and its process id.
set -eu

home=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
if [ -w "$home" ]; then
  logs=${CANAL_LOGS:-$home/logs/canal}
else
  logs=${CANAL_LOGS:-${XDG_STATE_HOME:-$HOME/.local/state}/sluice/canal}
fi
pid=$(cat "$logs/canal.pid" 2>/dev/null || true)

# After a crash or a reboot, the recorded id may belong to some other process.
is_running() {
  [ -n "$pid" ] && { cat "/proc/$pid/cmdline" || ps -ww -o args= -p "$pid"; } 2>/dev/null |
    grep -qaF dev.sluice.binlog.server.CanalMain
}

case "$*" in
  "") ;;
  --pid)
    is_running && echo "$pid"
    exit
    ;;
  --logs)
    echo "$logs"
    exit
    ;;
  *)
    echo "Usage: $0 [--pid | --logs]" >&2
    exit 2
    ;;
esac

if ! is_running; then
  rm -f "$logs/canal.pid"
  echo "Canal is not running."
  exit 0
fi

kill "$pid"
SECONDS=0
while is_running; do
  if [ "$SECONDS" -gt 20 ]; then
    kill -9 "$pid" 2>/dev/null || true
  fi
  sleep 0.1
done
rm -f "$logs/canal.pid"
echo "Canal has stopped."
