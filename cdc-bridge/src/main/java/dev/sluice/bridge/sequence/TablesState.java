package dev.sluice.bridge.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.SeenDdl;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The work that is pending on each table, by target. Each table's is committed under a key of its
 * own whenever it changes. Format 1 kept them all under one key.
 */
public record TablesState(Map<String, Progress> tables) {
  public static final String KEY = "tables";

  private static final String TABLE_KEY = "table ";

  /** Reads it from the state topic's latest values. Empty if no bridge has saved it. */
  public static Optional<TablesState> among(Map<String, byte[]> stored) {
    return Optional.ofNullable(stored.get(KEY))
        .map(
            json -> {
              Map<String, Progress> tables =
                  new HashMap<>(StoredJson.read(new String(json, UTF_8), TablesState.class).tables);
              stored.forEach(
                  (key, value) -> {
                    if (key.startsWith(TABLE_KEY)) {
                      tables.put(
                          key.substring(TABLE_KEY.length()),
                          StoredJson.read(new String(value, UTF_8), Progress.class));
                    }
                  });
              return new TablesState(tables);
            });
  }

  static String keyOf(String target) {
    return TABLE_KEY + target;
  }

  /** Where a new epoch starts. Only the renames are kept, since no schema shows them. */
  public TablesState forNewEpoch() {
    return new TablesState(Map.copyOf(Maps.transformValues(tables, Progress::anew)));
  }

  /**
   * One table.
   *
   * @param planId the plan that the target's rows are right by, or nothing if changes were
   *     discarded
   * @param drift the harmless statements between that plan and the resume point; absent in format 1
   * @param fresh whether nothing of it was published in this epoch yet
   * @param scan its unfinished first copy or reconcile
   * @param reconcile whether all of it must be compared, whatever the scan has done
   * @param orphans whether a cascade through other tables may have taken rows
   * @param ddl the renames since its last plan; absent in format 1
   * @param copy only in format 1: its unfinished first copy
   * @param disguised only in format 1: the new names of columns that its rules omit or replace
   */
  public record Progress(
      String planId,
      @Nullable Drift drift,
      boolean fresh,
      @Nullable Scan scan,
      boolean reconcile,
      boolean orphans,
      @Nullable SeenDdl ddl,
      @Nullable Copy copy,
      @Nullable List<String> disguised) {
    static final Progress NEW = unplanned(true, SeenDdl.UNKNOWN);

    private static Progress unplanned(boolean fresh, SeenDdl ddl) {
      return new Progress("", null, fresh, null, !fresh, false, ddl, null, null);
    }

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

    @Nullable Scan unfinished() {
      return copy == null
          ? scan
          : new Scan(Scan.FIRST_COPY.reason(), true, "", copy.after, null, null, copy.rows);
    }

    private Progress anew() {
      return unplanned(true, seenDdl().withGap());
    }

    /** A table that left the file misses changes, so it is compared if it ever comes back. */
    Progress left() {
      return unplanned(false, seenDdl().withGap());
    }

    private Progress withPlanId(String id) {
      return new Progress(
          id, drift, fresh, unfinished(), reconcile, orphans, seenDdl(), null, null);
    }
  }

  /** How far a first copy was in format 1. */
  public record Copy(String after, long rows) {}

  /** Takes new ids by old ones. */
  public TablesState withPlanIds(Map<String, String> newIds) {
    return new TablesState(
        Map.copyOf(
            Maps.transformValues(
                tables,
                table -> table.withPlanId(newIds.getOrDefault(table.planId, table.planId)))));
  }
}
