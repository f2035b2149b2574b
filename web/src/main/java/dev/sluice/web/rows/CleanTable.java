package dev.sluice.web.rows;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.database.Catalog;
import dev.sluice.database.KeyedRows;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.proof.show.TypedKey;
import dev.sluice.views.program.Program;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Bookkeeping;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the columns that Sluice writes in a target, less the omitted ones and its own. */
final class CleanTable {
  private static final long PAGE_BYTES = 4 << 20;

  /** Rows in key order, and the cursor of the page after them, if there is one. */
  record Page(List<Map<String, @Nullable Object>> rows, @Nullable String next) {}

  private final TableEntry entry;
  private final Plan plan;
  private final List<Column> columns;
  private final List<Column> key;
  private final TableReader reader;

  private final boolean masksAreWritten;

  private CleanTable(TableEntry entry, Plan plan, TableReader reader, boolean masksAreWritten) {
    this.masksAreWritten = masksAreWritten;
    this.entry = entry;
    this.plan = plan;
    this.columns = plan.storedColumns();
    this.key = plan.storedKey();
    this.reader = reader;
  }

  static CleanTable open(TableEntry entry, Store store) {
    Optional<Plan> plan =
        entry.isView() && entry.sink() == null
            ? new Catalog(store.session())
                .table(entry.to())
                .filter(any -> isBuilt(entry, store))
                .map(CleanTable::asItIs)
            : store.hasSchema() ? store.targetStates().plan(entry.name()) : Optional.empty();
    if (plan.filter(Plan::passesOn).isPresent()) {
      throw new ApiError(
          HttpStatus.NOT_FOUND,
          entry.source() + " has no key, so Sluice sends its rows on and keeps none.",
          "Read them from " + entry.destination() + ".");
    }
    Optional<TableSchema> present = new Catalog(store.session()).table(entry.to());
    if (plan.isEmpty() || present.isEmpty()) {
      throw new ApiError(
          HttpStatus.SERVICE_UNAVAILABLE,
          entry.name() + " has not been made yet.",
          "Try again once /api/status shows it as copying or live.");
    }
    return new CleanTable(
        entry,
        plan.get(),
        TableReader.ofTarget(store.session(), plan.get(), present.get()),
        !plan.get().facts().containsKey(Plan.MASK_KEY) || masksAreWritten(entry, store));
  }

  /** Until then, its target may hold the rows of another SELECT. */
  private static boolean isBuilt(TableEntry view, Store store) {
    return store.views().map(views -> views.of(view.name())).filter(Views.Row::built).isPresent();
  }

  /** The plan that would copy a view's target to itself: its key, and the columns that it shows. */
  private static Plan asItIs(TableSchema table) {
    List<String> key = table.keys().get(0).columns();
    List<Column> columns =
        Stream.concat(
                key.stream(),
                Column.names(table.columns()).stream()
                    .filter(name -> !name.startsWith(Program.INDEX)))
            .distinct()
            .map(name -> Column.find(table.columns(), name).orElseThrow())
            .toList();
    return new Plan(
        table.name().toString(),
        table,
        table,
        null,
        RuleSet.NONE,
        key.size(),
        columns,
        columns.stream()
            .map(column -> new Output(Output.Origin.COPIED, column.type(), column))
            .toList(),
        null,
        List.of(),
        Map.of());
  }

  /** Until a table has caught up with a new mask, some of its rows still have the raw value. */
  private static boolean masksAreWritten(TableEntry entry, Store store) {
    return Optional.ofNullable(store.targetStates().owner(entry.name()))
        .flatMap(store.bridges()::report)
        .flatMap(report -> report.table(entry.name()))
        .filter(
            table ->
                table.state() == TableReport.State.COPYING
                    || (table.state() == TableReport.State.LIVE
                        && table.lagSeconds() == 0
                        && table.detail().isEmpty()))
        .isPresent();
  }

  Page lookUp(List<String> typedKey) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    TypedKey.inShard(typedKey, plan)
        .map(own -> TypedKey.parse(own, key))
        .ifPresent(wanted -> reader.lookUp(List.of(wanted), row -> rows.add(json(row))));
    return new Page(rows, null);
  }

  /** The page after a cursor, or else from a typed key on. A page of large rows ends early. */
  Page page(@Nullable String cursor, List<String> from, int limit) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    Key after = cursor == null ? null : Cursor.read(cursor, key);
    if (after == null && !from.isEmpty()) {
      after = TypedKey.parse(TypedKey.inShard(from, plan).orElse(from), key);
      reader.lookUp(List.of(after), row -> rows.add(json(row)));
    }
    long bytes = 0;
    while (true) {
      // One row more than is wanted tells whether another page follows.
      reader.limitChunks(limit + 1 - rows.size());
      KeyedRows.Chunk chunk = reader.chunk(after, null);
      for (@Nullable Object[] row : chunk.rows()) {
        if (after != null && (rows.size() == limit || bytes > PAGE_BYTES)) {
          return new Page(rows, Cursor.write(after));
        }
        rows.add(json(row));
        bytes += Values.size(row);
        after = Key.of(row, key.size());
      }
      if (chunk.continueAfter() == null) {
        return new Page(rows, null);
      }
    }
  }

  private Map<String, @Nullable Object> json(@Nullable Object[] row) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    for (int i = plan.storedKeySize() - plan.keySize(); i < row.length; i++) {
      String name = columns.get(i).name();
      if (!isHidden(plan.outputs().get(i))) {
        json.put(name, JsonValues.write(row[i], columns.get(i).type()));
      }
    }
    return json;
  }

  /** The stored plan may be older than the file, so a column that either hides is left out. */
  private boolean isHidden(Output output) {
    String column = output.source();
    boolean mayBeRaw =
        output.mask() == null ? entry.rules().maskOf(column).isPresent() : !masksAreWritten;
    return output.origin() != Output.Origin.OWN
        && (plan.rules().omits(column)
            || entry.rules().omits(column)
            || mayBeRaw
            || new Bookkeeping(entry).owns(column));
  }
}
