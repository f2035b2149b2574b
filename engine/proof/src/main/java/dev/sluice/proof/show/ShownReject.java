package dev.sluice.proof.show;

import dev.sluice.database.store.Rejects;

/** A refused row as people and scripts get it: its key, and none of its other values. */
public record ShownReject(String table, String key, String column, String reason) {
  public static ShownReject of(String table, Rejects.Row row) {
    return new ShownReject(table, row.shownKey(), row.column(), row.reason());
  }
}
