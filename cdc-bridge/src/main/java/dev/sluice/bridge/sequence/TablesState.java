package dev.sluice.bridge.sequence;

import com.google.common.collect.Maps;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.value.ValueJson;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The work that is pending on each table, by target. It is committed whenever it changes. */
public record TablesState(Map<String, Progress> tables) {
  public static final String KEY = "tables";

  /** Where a new epoch starts. Only the renames are kept, since no schema shows them. */
  public TablesState forNewEpoch() {
    return new TablesState(Map.copyOf(Maps.transformValues(tables, Progress::anew)));
  }

  /**
   * One table.
   *
   * @param planId the plan that fits the binlog at the resume point, or nothing while in doubt
   * @param fresh whether nothing of it was published in this epoch yet
   * @param copy its unfinished first copy
   * @param reconcile whether it must be compared with its target
   * @param ddl the renames since its last plan; absent in format 1
   * @param disguised only in format 1: the new names of columns that its rules omit or replace
   */
  public record Progress(
      String planId,
      boolean fresh,
      @Nullable Copy copy,
      boolean reconcile,
      @Nullable SeenDdl ddl,
      @Nullable List<String> disguised) {
    static final Progress NEW = new Progress("", true, null, false, SeenDdl.UNKNOWN, null);

    SeenDdl seenDdl() {
      return ddl != null
          ? ddl
          : new SeenDdl(
              Maps.toMap(Objects.requireNonNullElse(disguised, List.of()), name -> ""),
              List.of(),
              List.of(),
              null,
              !planId.isEmpty());
    }

    private Progress anew() {
      return new Progress("", true, null, false, seenDdl().withGap(), null);
    }

    /** A table that left the file misses changes, so it is compared if it ever comes back. */
    Progress left() {
      return new Progress("", false, null, true, seenDdl().withGap(), null);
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

  /** Takes new ids by old ones. */
  public TablesState withPlanIds(Map<String, String> newIds) {
    return new TablesState(
        Map.copyOf(
            Maps.transformValues(
                tables,
                table ->
                    new Progress(
                        newIds.getOrDefault(table.planId, table.planId),
                        table.fresh,
                        table.copy,
                        table.reconcile,
                        table.seenDdl(),
                        null))));
  }
}
