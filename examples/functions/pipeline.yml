# The table of sql/, cleaned by the function in Unaccent.java.
# examples/README.md sets up the servers, builds the function, and runs it.
name: plain-users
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
    to: clean.plain_user
    set:
      name: UNACCENT(TRIM(name))
