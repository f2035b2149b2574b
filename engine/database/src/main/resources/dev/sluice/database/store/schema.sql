CREATE DATABASE IF NOT EXISTS sluice;

CREATE TABLE IF NOT EXISTS sluice.checkpoints (
  pipeline VARCHAR(48) NOT NULL,
  lane INT NOT NULL,
  stream BIGINT NOT NULL,
  sequence BIGINT NOT NULL,
  error VARCHAR(1000),
  PRIMARY KEY (pipeline, lane)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.targets (
  target VARCHAR(500) PRIMARY KEY,
  pipeline VARCHAR(48) NOT NULL,
  plan LONGTEXT,
  fault VARCHAR(1000),
  paused BOOLEAN NOT NULL DEFAULT FALSE,
  proved_at DATETIME,
  audit_repairs BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.rejects (
  target VARCHAR(500) NOT NULL,
  id CHAR(32) NOT NULL,
  key_json MEDIUMTEXT NOT NULL,
  shown_key TEXT NOT NULL,
  column_name VARCHAR(255) NOT NULL,
  reason VARCHAR(1000) NOT NULL,
  clash BOOLEAN NOT NULL,
  PRIMARY KEY (target, id),
  KEY (clash, target)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.counts (
  target VARCHAR(500) NOT NULL,
  counter VARCHAR(255) NOT NULL,
  lane INT NOT NULL,
  total BIGINT NOT NULL,
  PRIMARY KEY (target, counter, lane)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.bridges (
  pipeline VARCHAR(48) PRIMARY KEY,
  report LONGTEXT NOT NULL
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.requests (
  id CHAR(36) PRIMARY KEY,
  pipeline VARCHAR(48) NOT NULL,
  question LONGTEXT NOT NULL,
  answer LONGTEXT,
  asked_at DATETIME NOT NULL
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.sinks (
  mirror VARCHAR(64) PRIMARY KEY,
  pipeline VARCHAR(48) NOT NULL,
  last_parcel BIGINT NOT NULL,
  error VARCHAR(1000)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.outbox (
  mirror VARCHAR(64) NOT NULL,
  id BIGINT NOT NULL,
  changes INT NOT NULL,
  layout LONGTEXT NOT NULL,
  deltas LONGTEXT NOT NULL,
  PRIMARY KEY (mirror, id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.deliveries (
  mirror VARCHAR(64) PRIMARY KEY,
  pipeline VARCHAR(48) NOT NULL,
  layout VARCHAR(16) NOT NULL,
  generation VARCHAR(500) NOT NULL,
  repair LONGTEXT
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.offsets (
  target VARCHAR(500) NOT NULL,
  topic_id VARCHAR(32) NOT NULL,
  part INT NOT NULL,
  next_offset BIGINT NOT NULL,
  PRIMARY KEY (target, topic_id, part)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.admissions (
  target VARCHAR(500) PRIMARY KEY,
  admission LONGTEXT NOT NULL
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.verdicts (
  target VARCHAR(500) PRIMARY KEY,
  wrong_rows BIGINT NOT NULL,
  found_at DATETIME(6) NOT NULL
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.deferred (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  target VARCHAR(500) NOT NULL,
  via VARCHAR(32) NOT NULL,
  size INT NOT NULL,
  values_json LONGTEXT NOT NULL,
  since DATETIME(6) NOT NULL,
  KEY (target, id, via, size, since)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.holds (
  target VARCHAR(500) PRIMARY KEY,
  cause VARCHAR(16) NOT NULL
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.patterns (
  pipeline VARCHAR(48) NOT NULL,
  pattern VARCHAR(500) NOT NULL,
  roster LONGTEXT NOT NULL,
  PRIMARY KEY (pipeline, pattern)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.applies (
  pipeline VARCHAR(48) PRIMARY KEY,
  wanted CHAR(16) NOT NULL,
  answer TEXT,
  applied CHAR(16),
  replaced VARCHAR(1700) NOT NULL DEFAULT ''
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.views (
  target VARCHAR(500) PRIMARY KEY,
  pipeline VARCHAR(48) NOT NULL,
  build CHAR(12) NOT NULL,
  entry_id CHAR(16) NOT NULL,
  program_id CHAR(16),
  program LONGTEXT,
  sweep INT NOT NULL DEFAULT 0,
  sweep_after MEDIUMTEXT,
  swept BIGINT NOT NULL DEFAULT 0,
  built BOOLEAN NOT NULL DEFAULT FALSE,
  error VARCHAR(1000)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.readers (
  input VARCHAR(300) NOT NULL,
  build CHAR(12) NOT NULL,
  part INT NOT NULL,
  column_names TEXT NOT NULL,
  capture MEDIUMTEXT NOT NULL,
  PRIMARY KEY (input, build, part),
  KEY (build)
) ENGINE = InnoDB COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sluice.format (version INT PRIMARY KEY) ENGINE = InnoDB;

INSERT IGNORE INTO sluice.format VALUES (3);
