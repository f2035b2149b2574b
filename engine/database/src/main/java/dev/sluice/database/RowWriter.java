package dev.sluice.database;

import dev.sluice.core.lane.Outcome;
import java.util.List;
import java.util.Optional;

/**
 * The part of a {@link Dialect} that writes one plan's rows, inside the caller's transaction. Each
 * row has the plan's stored columns.
 */
public interface RowWriter {
  /** The most rows for one {@link #put}. */
  int mostRows();

  /** The most bytes for one {@link #put} of several rows. */
  long mostBytes();

  /** The reject for a row that is too large to be sent, if it is. */
  Optional<Outcome.Rejected> oversized(Outcome.Kept row);

  /**
   * Inserts rows in one statement. They replace the rows that have their keys, unless the table has
   * a second unique key.
   */
  void put(List<Outcome.Kept> rows);

  /**
   * Tries another way with a row that {@link #put} was refused, and returns whether that wrote it.
   *
   * @param delete deletes the row's old version
   */
  boolean putAnotherWay(Outcome.Kept row, Runnable delete);

  /** Deletes the rows that meet a condition, and none of another table. */
  void delete(String condition);

  /** The columns or the constraint for which a row was refused, or nothing. */
  String blame(Outcome.Kept row, DatabaseException refusal);
}
