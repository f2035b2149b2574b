# A clean copy of raw.t_user, for the table and the accounts in sql/.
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
tables:
  - from: raw.t_user
    to: clean.t_user
    keep:
      old_enough: age >= 10
    set:
      name: TRIM(name)
    # To let POST /api/user insert into raw.t_user, unlock sluice_inserter and add:
    # insert-as: {user: sluice_inserter, password: "${SLUICE_INSERT_PASSWORD}"}
    api: user
