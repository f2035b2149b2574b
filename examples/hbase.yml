# The table of sql/ in HBase, with its rows counted by decade and by surname.
# examples/README.md sets up the servers, and runs it.
name: hbase
source:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_reader
  password: ${SLUICE_SOURCE_PASSWORD}
target:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_writer
  password: ${SLUICE_TARGET_PASSWORD}
hbase:
  site: data/cluster/hbase/conf/hbase-site.xml
tables:
  - from: raw.t_user
    to: hbase:users
    keep:
      old_enough: age >= 10
    family: info
    cells: [name]
    counters:
      by_decade: age DIV 10 * 10
      by_surname: LEFT(name, 1)
