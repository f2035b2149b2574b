package dev.sluice.planning.shaping;

/** The ways round an ALTER that the target refuses, from the mildest. Each is tried once. */
public enum Concession {
  /** The row would be too wide with each column at its widest, so they take the source's types. */
  NARROW,
  /** An index, a constraint or a column of the user's needs a column, which is emptied instead. */
  KEEP_COLUMNS,
  /** Old keys are equal under the new collation, so their rows are deleted. */
  DELETE_TWINS,
  /** Old values do not convert, so their columns are emptied. */
  EMPTY_COLUMNS,
  /** Old keys do not convert, so every row is deleted. */
  DELETE_ROWS
}
