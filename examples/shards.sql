-- Two shards for shards.yml, with an id in common, and the right to read any later one.
CREATE DATABASE shop_0;
CREATE TABLE shop_0.orders (id INT PRIMARY KEY, amount DECIMAL(10, 2));
INSERT INTO shop_0.orders VALUES (1, 9.90), (2, 25.00);

CREATE DATABASE shop_1;
CREATE TABLE shop_1.orders LIKE shop_0.orders;
INSERT INTO shop_1.orders VALUES (1, 100.00);

GRANT SELECT, SHOW VIEW ON `shop\_%`.* TO sluice_reader;
