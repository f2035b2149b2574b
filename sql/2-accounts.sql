-- The two accounts that Sluice needs. Each is locked until you give it a password:
--   ALTER USER sluice_reader IDENTIFIED BY '...' ACCOUNT UNLOCK;
--   ALTER USER sluice_writer IDENTIFIED BY '...' ACCOUNT UNLOCK;

-- Reads the source and its binlog, and can change nothing.
CREATE USER sluice_reader ACCOUNT LOCK;
GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO sluice_reader;
-- It also needs SELECT on each table of another database whose foreign keys cascade into these.
GRANT SELECT, SHOW VIEW ON raw.* TO sluice_reader;
-- Without GTIDs, only this tells Sluice when a MySQL commit is visible. MariaDB does not need it.
GRANT SELECT ON performance_schema.* TO sluice_reader;

-- Owns the clean tables and Sluice's own, and cannot see the source.
CREATE USER sluice_writer ACCOUNT LOCK;
GRANT ALL ON clean.* TO sluice_writer;
GRANT ALL ON sluice.* TO sluice_writer;

-- Optional: inserts the rows that are posted to /api/user. Unlock it only to turn that on.
CREATE USER sluice_inserter ACCOUNT LOCK;
GRANT INSERT ON raw.t_user TO sluice_inserter;
