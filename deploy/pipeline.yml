# The pipeline of docker-compose.yml: examples/users.yml, with the servers that run beside it.
name: users
data-dir: /var/lib/sluice/users
source:
  url: jdbc:mysql://mysql:3306
  user: sluice_reader
  password: ${SLUICE_SOURCE_PASSWORD}
target:
  url: jdbc:mysql://mysql:3306
  user: sluice_writer
  password: ${SLUICE_TARGET_PASSWORD}
canal:
  address: canal:11111
  password: ${CANAL_PASSWORD}
kafka:
  bootstrap-servers: kafka:9092
workers: 2
http:
  address: 0.0.0.0:8087
  hosts: [bridge]
tables:
  - from: raw.t_user
    to: clean.t_user
    keep:
      old_enough: age >= 10
    set:
      name: TRIM(name)
    api: user
