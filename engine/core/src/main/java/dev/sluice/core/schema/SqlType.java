package dev.sluice.core.schema;

/** The column types of MySQL and MariaDB. MariaDB's JSON is a LONGTEXT. */
public enum SqlType {
  TINYINT(Family.INTEGER),
  SMALLINT(Family.INTEGER),
  MEDIUMINT(Family.INTEGER),
  INT(Family.INTEGER),
  BIGINT(Family.INTEGER),
  BIT(Family.INTEGER),
  YEAR(Family.INTEGER),
  DECIMAL(Family.DECIMAL),
  FLOAT(Family.REAL),
  DOUBLE(Family.REAL),
  DATE(Family.TEMPORAL),
  DATETIME(Family.TEMPORAL),
  TIMESTAMP(Family.TEMPORAL),
  TIME(Family.TEMPORAL),
  CHAR(Family.TEXT),
  VARCHAR(Family.TEXT),
  TINYTEXT(Family.TEXT),
  TEXT(Family.TEXT),
  MEDIUMTEXT(Family.TEXT),
  LONGTEXT(Family.TEXT),
  BINARY(Family.BYTES),
  VARBINARY(Family.BYTES),
  TINYBLOB(Family.BYTES),
  BLOB(Family.BYTES),
  MEDIUMBLOB(Family.BYTES),
  LONGBLOB(Family.BYTES),
  GEOMETRY(Family.BYTES),
  VECTOR(Family.BYTES),
  ENUM(Family.PRINTED),
  SET(Family.PRINTED),
  JSON(Family.PRINTED),
  UUID(Family.PRINTED),
  INET4(Family.PRINTED),
  INET6(Family.PRINTED);

  private final Family family;

  SqlType(Family family) {
    this.family = family;
  }

  public Family family() {
    return family;
  }
}
