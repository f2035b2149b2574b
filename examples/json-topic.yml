# Cleans messages such as {"name":"张三","age":20} from the topic USER_TOPIC into a table.
# examples/README.md sets up the servers, and runs it.
name: people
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
  - from: kafka:USER_TOPIC
    columns:
      name: varchar(20)
      age: int
    to: clean.people
    keep:
      old_enough: age >= 10
