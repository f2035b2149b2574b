# The tables and accounts of sql/, cleaned by a function of your own. Build it as docs/rules.md
# shows, export the two passwords, then:
#   SLUICE_FUNCTIONS=functions bin/sluice run examples/functions/pipeline.yml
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
