# The table of sql/ and its changes, as JSON lines on standard output.
# examples/README.md sets up the servers, and runs it.
name: json-lines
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
    to: log
    format: json
