-- The example: a dirty table that other code writes, and a database for its clean copy.
-- Sluice creates clean.t_user itself.
SET NAMES utf8mb4;

CREATE DATABASE raw CHARACTER SET utf8mb4;
CREATE DATABASE clean CHARACTER SET utf8mb4;

CREATE TABLE raw.t_user (
  id   INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(64),
  age  INT
);

INSERT INTO raw.t_user (name, age) VALUES ('张三', 20), ('李四', 10), ('王五', 5);
