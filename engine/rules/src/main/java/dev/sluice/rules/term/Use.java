package dev.sluice.rules.term;

/** The contexts in which the servers may give a term a different value than it has alone. */
public enum Use {
  /** As a number, such as an ENUM's position. */
  NUMBER,
  /** As an integer, though it is not one: a count, or the operand of a cast to an integer. */
  INTEGER,
  /** As the operand of a cast to UNSIGNED. */
  UNSIGNED,
  /** As a DECIMAL. */
  DECIMAL,
  /** As text, such as a FLOAT's six digits. */
  TEXT,
  /** As the argument of a date function. */
  DATE,
  /** As a date that must have a month and a day. */
  CALENDAR_DAY,
  /** As a date of which only the time is wanted. */
  TIME_OF_DAY,
  /** As the argument of a hash, which MySQL gives a binary collation. */
  HASHED,
  /** As text into which other text is put. */
  SPLICED,
  /** As the operand of NOT, where it is a NOT itself. */
  NEGATED,
  /** As an operand of a comparison with its own kind. */
  COMPARED,
  /** As text that is compared with a number. */
  BESIDE_NUMBER,
  /** As a result of a choice that has a signed one too, where MariaDB makes a YEAR a DECIMAL. */
  BESIDE_SIGNED,
  /** As the document that a JSON function reads. */
  DOCUMENT,
  /** As the rule's result. */
  RESULT
}
