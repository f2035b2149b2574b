-- The tables of schema.sql. Two bridges that start together take turns.
BEGIN;

SELECT pg_advisory_xact_lock(hashtextextended('sluice', 0));

-- CREATE SCHEMA IF NOT EXISTS needs the right to create schemas even where this one exists.
DO $$ BEGIN IF to_regnamespace('sluice') IS NULL THEN CREATE SCHEMA sluice; END IF; END $$;

CREATE TABLE IF NOT EXISTS sluice.checkpoints (
  pipeline TEXT NOT NULL,
  lane INT NOT NULL,
  stream BIGINT NOT NULL,
  sequence BIGINT NOT NULL,
  error TEXT,
  PRIMARY KEY (pipeline, lane)
);

CREATE TABLE IF NOT EXISTS sluice.targets (
  target TEXT PRIMARY KEY,
  pipeline TEXT NOT NULL,
  plan TEXT,
  fault TEXT,
  paused BOOLEAN NOT NULL DEFAULT FALSE,
  proved_at TIMESTAMPTZ,
  audit_repairs BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS sluice.rejects (
  target TEXT NOT NULL,
  id TEXT NOT NULL,
  key_json TEXT NOT NULL,
  shown_key TEXT NOT NULL,
  column_name TEXT NOT NULL,
  reason TEXT NOT NULL,
  clash BOOLEAN NOT NULL,
  PRIMARY KEY (target, id)
);

CREATE INDEX IF NOT EXISTS rejects_lookup ON sluice.rejects (clash, target);

CREATE TABLE IF NOT EXISTS sluice.counts (
  target TEXT NOT NULL,
  counter TEXT NOT NULL,
  lane INT NOT NULL,
  total BIGINT NOT NULL,
  PRIMARY KEY (target, counter, lane)
);

CREATE TABLE IF NOT EXISTS sluice.bridges (
  pipeline TEXT PRIMARY KEY,
  report TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS sluice.requests (
  id TEXT PRIMARY KEY,
  pipeline TEXT NOT NULL,
  question TEXT NOT NULL,
  answer TEXT,
  asked_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE IF NOT EXISTS sluice.sinks (
  mirror TEXT PRIMARY KEY,
  pipeline TEXT NOT NULL,
  last_parcel BIGINT NOT NULL,
  error TEXT
);

CREATE TABLE IF NOT EXISTS sluice.outbox (
  mirror TEXT NOT NULL,
  id BIGINT NOT NULL,
  changes INT NOT NULL,
  layout TEXT NOT NULL,
  deltas TEXT NOT NULL,
  PRIMARY KEY (mirror, id)
);

CREATE TABLE IF NOT EXISTS sluice.deliveries (
  mirror TEXT PRIMARY KEY,
  pipeline TEXT NOT NULL,
  layout TEXT NOT NULL,
  generation TEXT NOT NULL,
  repair TEXT
);

CREATE TABLE IF NOT EXISTS sluice.offsets (
  target TEXT NOT NULL,
  topic_id TEXT NOT NULL,
  part INT NOT NULL,
  next_offset BIGINT NOT NULL,
  PRIMARY KEY (target, topic_id, part)
);

CREATE TABLE IF NOT EXISTS sluice.admissions (
  target TEXT PRIMARY KEY,
  admission TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS sluice.verdicts (
  target TEXT PRIMARY KEY,
  wrong_rows BIGINT NOT NULL,
  found_at TIMESTAMP NOT NULL
);

CREATE TABLE IF NOT EXISTS sluice.deferred (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  target TEXT NOT NULL,
  via TEXT NOT NULL,
  size INT NOT NULL,
  values_json TEXT NOT NULL,
  since TIMESTAMPTZ NOT NULL
);

CREATE INDEX IF NOT EXISTS deferred_lookup ON sluice.deferred (target, id);

CREATE TABLE IF NOT EXISTS sluice.holds (
  target TEXT PRIMARY KEY,
  cause TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS sluice.patterns (
  pipeline TEXT NOT NULL,
  pattern TEXT NOT NULL,
  roster TEXT NOT NULL,
  PRIMARY KEY (pipeline, pattern)
);

CREATE TABLE IF NOT EXISTS sluice.applies (
  pipeline TEXT PRIMARY KEY,
  wanted TEXT NOT NULL,
  answer TEXT,
  applied TEXT,
  replaced TEXT NOT NULL DEFAULT ''
);

CREATE TABLE IF NOT EXISTS sluice.views (
  target TEXT PRIMARY KEY,
  pipeline TEXT NOT NULL,
  build TEXT NOT NULL,
  entry_id TEXT NOT NULL,
  program_id TEXT,
  program TEXT,
  sweep INT NOT NULL DEFAULT 0,
  sweep_after TEXT,
  swept BIGINT NOT NULL DEFAULT 0,
  built BOOLEAN NOT NULL DEFAULT FALSE,
  error TEXT
);

CREATE TABLE IF NOT EXISTS sluice.readers (
  input TEXT NOT NULL,
  build TEXT NOT NULL,
  part INT NOT NULL,
  column_names TEXT NOT NULL,
  capture TEXT NOT NULL,
  PRIMARY KEY (input, build, part)
);

CREATE INDEX IF NOT EXISTS readers_lookup ON sluice.readers (build);

CREATE TABLE IF NOT EXISTS sluice.format (version INT PRIMARY KEY);

INSERT INTO sluice.format VALUES (3) ON CONFLICT DO NOTHING;

COMMIT;
