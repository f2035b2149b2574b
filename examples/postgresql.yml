# Keeps a clean copy of raw.t_user in PostgreSQL.
# examples/README.md sets up the servers, and runs it.
name: postgresql
source:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_reader
  password: ${SLUICE_SOURCE_PASSWORD}
target:
  url: jdbc:postgresql://127.0.0.1:5433/postgres
  user: sluice_writer
  password: ${SLUICE_TARGET_PASSWORD}
tables:
  - from: raw.t_user
    to: clean.t_user    # the schema clean, in the url's database
    keep:
      old_enough: age >= 10
    set:
      name: TRIM(name)
