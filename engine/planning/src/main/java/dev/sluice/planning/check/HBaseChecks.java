package dev.sluice.planning.check;

import dev.sluice.core.hbase.Counters;
import dev.sluice.core.hbase.HBaseClient;
import dev.sluice.core.hbase.HBaseLibrary;
import dev.sluice.core.pipeline.HBaseOptions;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Catalog;
import java.util.List;

/** What keeps an entry from writing HBase. One that has a mirror starts while HBase is down. */
record HBaseChecks(HBaseLibrary library, Catalog target) {
  List<Problem> check(TableEntry entry) {
    Sink sink = entry.sink();
    HBaseOptions options = entry.hbase();
    if (sink == null || options == null) {
      return List.of();
    }
    try {
      library.require(options);
      if (target.table(entry.to()).isEmpty()) {
        checkUnused(entry, sink.name(), options);
      }
      return List.of();
    } catch (Refusal e) {
      return e.problems().stream()
          .map(problem -> entry.problem("to", problem.cause(), problem.remedy()))
          .toList();
    }
  }

  private void checkUnused(TableEntry entry, String table, HBaseOptions options) {
    try (HBaseClient hbase = library.connect(options)) {
      for (String name : List.of(table, Counters.tableOf(table))) {
        if (!hbase.keysAfter(name, null, 1).isEmpty() && !entry.adopt()) {
          throw new Refusal(
              "The HBase table %s already holds rows in the family %s."
                  .formatted(name, options.family()),
              "Choose another table or family, or set adopt: true to let Sluice overwrite and delete them.");
        }
      }
    }
  }
}
