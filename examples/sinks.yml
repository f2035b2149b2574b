# The table of sql/, sent to a topic as Canal's flat JSON, and to the log.
# examples/README.md sets up the servers, and runs it.
name: sinks
source:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_reader
  password: ${SLUICE_SOURCE_PASSWORD}
target:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_writer
  password: ${SLUICE_TARGET_PASSWORD}
kafka:
  bootstrap-servers: ${KAFKA_SERVERS}
tables:
  - from: raw.t_user
    to: kafka:adults
    keep:
      adult: age >= 18
  - from: raw.t_user
    to: log
    set:
      name: UPPER(name)
