# Merges the tables of shards.sql, and any later shard, into one table.
# examples/README.md sets up the servers, and runs it.
name: shards
source:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_reader
  password: ${SLUICE_SOURCE_PASSWORD}
target:
  url: jdbc:mysql://127.0.0.1:3306
  user: sluice_writer
  password: ${SLUICE_TARGET_PASSWORD}
tables:
  - from: shop_*.orders
    to: clean.orders
    set:
      shard: _database
    key: [shard, id]
