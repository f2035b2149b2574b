package dev.sluice.bridge.sequence;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The work that is pending on each table, by target. It is committed whenever it changes. */
public record TablesState(Map<String, Progress> tables) {
  public static final String KEY = "tables";

  /** Where a new stream starts. Only the disguises are kept, since no schema shows them. */
  public TablesState forNewStream() {
    return new TablesState(Map.copyOf(Maps.transformValues(tables, Progress::anew)));
  }

  /**
   * One table.
   *
   * @param planId the plan that fits the binlog at the resume point, or nothing while in doubt
   * @param fresh whether nothing of it was published in this stream yet
   * @param copy its unfinished first copy
   * @param reconcile whether it must be compared with its target
   * @param disguised the new names, in lower case, of columns that its rules omit or replace
   */
  public record Progress(
      String planId,
      boolean fresh,
      @Nullable Copy copy,
      boolean reconcile,
      List<String> disguised) {
    static final Progress NEW = new Progress("", true, null, false, List.of());

    private Progress anew() {
      return new Progress("", true, null, false, disguised);
    }

    /** A table that left the file misses changes, so it is compared if it ever comes back. */
    Progress left() {
      return new Progress("", false, null, true, disguised);
    }
  }

  /**
   * How far a first copy is.
   *
   * @param after a list of the last key copied, or of none, as {@link ValueJson#writeKeys} gives it
   * @param rows how many rows were copied
   */
  public record Copy(String after, long rows) {
    static final Copy START = new Copy("[]", 0);
  }
}
