# shellcheck shell=bash
# Prepares a terminal for the examples of README.md. From the top of the clone:
#   . examples/env.sh

mkdir -p data
if [ ! -f data/example-password ]; then
  (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >data/example-password)
fi
SLUICE_SOURCE_PASSWORD=$(cat data/example-password)
export SLUICE_SOURCE_PASSWORD SLUICE_TARGET_PASSWORD=$SLUICE_SOURCE_PASSWORD
export KAFKA_SERVERS=127.0.0.1:${KAFKA_PORT:-9092}
# Debian keeps mariadbd and PostgreSQL's programs there.
PATH=$PATH:/usr/sbin$(find /usr/lib/postgresql -maxdepth 2 -name bin -printf ':%p' 2>/dev/null || true)

# The examples' database, as its administrator.
sql() {
  mariadb --no-defaults --socket=data/mariadb/socket --default-character-set=utf8mb4 "$@"
}

# The example's PostgreSQL, as its administrator.
pg() {
  psql -X -h "$PWD/data/pgdata" -p 5433 -U postgres "$@"
}

# `topic write NAME` creates the topic and sends it each line of input; `topic read NAME` prints it.
topic() {
  java -cp 'cli/target/lib/*' examples/Topic.java "$@"
}
