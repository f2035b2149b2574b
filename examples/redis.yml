# The table of sql/ in Redis, as hashes and as JSON text.
# examples/README.md sets up the servers, and runs it.
name: redis
source:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_reader
  password: ${SLUICE_SOURCE_PASSWORD}
target:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_writer
  password: ${SLUICE_TARGET_PASSWORD}
redis:
  url: redis://127.0.0.1:6380
tables:
  - from: raw.t_user
    to: "redis:user:{id}"
    keep:
      old_enough: age >= 10
  - from: raw.t_user
    to: "redis:user:{id}:json"
    format: json
