package dev.sluice.database.postgres;

/** What MySQL stores and PostgreSQL cannot. */
enum Flaw {
  NO_SUCH_DATE(
      "PostgreSQL has no zero or impossible dates.",
      "IF(YEAR(VALUE) > 0 AND DAY(VALUE) BETWEEN 1 AND DAY(LAST_DAY(VALUE)), VALUE, NULL)"),
  NUL("PostgreSQL's text cannot hold a NUL character.", "REPLACE(VALUE, '\\0', '')"),
  NUL_IN_JSON(
      "PostgreSQL's jsonb cannot hold a NUL character.",
      "JSON_EXTRACT(REPLACE(VALUE, '\\\\u0000', ''), '$')"),
  NOT_UNICODE("The text has bytes that do not convert to Unicode and back.", "");

  final String cause;

  /**
   * The set rule that mends it, if any. {@code VALUE} stands for the column or its present rule.
   */
  final String rule;

  Flaw(String cause, String rule) {
    this.cause = cause;
    this.rule = rule;
  }
}
