# Merges shop_0.orders, shop_1.orders and any later shard into one table.
# On the database of sql/, as an administrator:
#   CREATE DATABASE shop_0; CREATE TABLE shop_0.orders (id INT PRIMARY KEY, amount DECIMAL(10,2));
#   GRANT SELECT ON `shop\_%`.* TO sluice_reader;
# Export the two passwords, then:
#   bin/sluice run examples/shards.yml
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
