# The table of sql/ as an index of OpenSearch or Elasticsearch.
# examples/README.md sets up the servers, and runs it.
name: elasticsearch
source:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_reader
  password: ${SLUICE_SOURCE_PASSWORD}
target:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_writer
  password: ${SLUICE_TARGET_PASSWORD}
elasticsearch:
  url: http://127.0.0.1:9200
tables:
  - from: raw.t_user
    to: elasticsearch:users
    keep:
      old_enough: age >= 10
    set:
      name: TRIM(name)
