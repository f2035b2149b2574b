# The pipeline of users.yml, fed by the topic of a Canal that already runs in Kafka mode, with
#   canal.serverMode = kafka
#   canal.mq.topic = example
# examples/README.md sets up the servers, and runs it.
name: users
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
canal:
  topic: example
tables:
  - from: raw.t_user
    to: clean.t_user
    keep:
      old_enough: age >= 10
    set:
      name: TRIM(name)
