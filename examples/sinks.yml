# One table of sql/, with two more targets: a topic of Canal's flat JSON, and the log.
# Export the two passwords and KAFKA_SERVERS, then:
#   bin/sluice run examples/sinks.yml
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
