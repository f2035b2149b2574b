package dev.sluice.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has the two servers compare a range of keys, so that no row crosses the network. The source
 * computes the rules itself. Each side adds up 60 bits of each row's SHA-256; unlike an XOR, a sum
 * does not cancel equal changes.
 */
public final class Checksums {

  /**
   * Some keys that follow each other.
   *
   * @param end the last of them, or null for all that are left
   * @param rows how many rows the source has there
   * @param agree false if the two sides differ, or a server could not tell
   */
  public record Range(@Nullable Key end, long rows, boolean agree) {}

  /**
   * Takes a source row's carried columns, whether each keep rule holds, and each set rule's value.
   */
  public interface Answers {
    void accept(@Nullable Object[] row, List<Boolean> keep, List<@Nullable Object> set);
  }

  private final Plan plan;
  private final Session source;
  private final Session target;
  private final TableReader sourceRows;
  private final TableReader targetRows;
  private final Supplier<Optional<Sums>> sums;

  /** What each server selects. */
  private record Sums(String source, String target) {}

  private Checksums(Plan plan, Session source, Session target, TableSchema present) {
    this.plan = plan;
    this.source = source;
    this.target = target;
    this.sourceRows =
        TableReader.ofSource(
            source,
            plan,
            MySqlColumns.ofExpressions(plan.keyColumns(), MySqlColumns.quoted(plan.keyColumns())));
    this.targetRows = TableReader.ofKeyedTarget(target, plan, present).orElseThrow();
    this.sums = Suppliers.memoize(this::sums);
  }

  /** Empty if the target has yet to get the plan's columns. */
  public static Optional<Checksums> of(
      Plan plan, Session source, Session target, @Nullable TableSchema present) {
    return present == null
            || !plan.storedColumns().stream()
                .allMatch(column -> TableReader.isReadable(target, column, present))
        ? Optional.empty()
        : Optional.of(new Checksums(plan, source, target, present));
  }

  /**
   * False if a column is masked, a rule calls a function that the servers do not have, or the two
   * servers sort or print the rows differently.
   */
  public boolean canSum() {
    return plan.outputs().stream().allMatch(output -> output.mask() == null)
        && Stream.concat(plan.rules().keep().stream(), plan.rules().set().stream())
            .allMatch(plan::serverComputes)
        && target.dialect().sortsLikeSource(plan)
        && sums.get().isPresent();
  }

  private Optional<Sums> sums() {
    String passes =
        plan.rules().keep().stream()
            .map(Checksums::sql)
            .collect(joining(" AND ", "(", plan.rules().keep().isEmpty() ? "TRUE)" : ")"));
    String kept =
        plan.rules().mode() == RuleSet.Mode.DROPPED ? "(" + passes + " IS NOT TRUE)" : passes;
    String live = plan.marksDeletes() ? OwnColumns.DELETED_AT.name() + " IS NULL" : "TRUE";
    // A hash is NULL only if its row is too long. The two sides then differ.
    return target
        .dialect()
        .rowHash(plan, plan.outputs().stream().map(this::sql).toList())
        .map(
            hash ->
                new Sums(
                    "IFNULL(SUM(IF(%s, IFNULL(%s, 0) + 1, 0)), 0), COUNT(*)"
                        .formatted(kept, hash.source()),
                    "COALESCE(SUM(CASE WHEN %1$s THEN COALESCE(%2$s, 1) + 1 ELSE 0 END), 0), COUNT(CASE WHEN %1$s THEN 1 END), COUNT(*)"
                        .formatted(live, hash.target())));
  }

  /** Compares about this many rows at the start of a range. */
  public Range next(@Nullable Key after, @Nullable Key upTo, int rows) {
    Key end = sourceRows.keyAt(after, upTo, rows).orElse(null);
    Key last = end == null ? upTo : end;
    List<@Nullable String> own = new ArrayList<>();
    if (!ask(
        () ->
            own.addAll(
                source
                    .query(
                        sourceRows.selecting(sums.get().orElseThrow().source, after, last).text())
                    .get(0)))) {
      return new Range(end, 0, false);
    }
    long count = Long.parseLong(requireNonNull(own.get(1)));
    List<@Nullable String> theirs =
        target
            .query(targetRows.selecting(sums.get().orElseThrow().target, after, last).text())
            .get(0);
    // A marked row is wrong if the source has its key again, in a row that the rules drop.
    boolean marksInDoubt =
        !Objects.equals(theirs.get(1), theirs.get(2)) && !Objects.equals(theirs.get(1), own.get(1));
    return new Range(
        end,
        count,
        count > 0
            && !marksInDoubt
            && new BigDecimal(requireNonNull(own.get(0)))
                    .compareTo(new BigDecimal(requireNonNull(theirs.get(0))))
                == 0);
  }

  /**
   * Has the source compute each rule for each row of a range. It ends early if the server fails on
   * a row. A rule that it cannot compute gives NULL.
   *
   * @param setTypes the type of each set rule's values
   */
  public void evaluate(
      @Nullable Key after, @Nullable Key upTo, List<ColumnType> setTypes, Answers answers) {
    List<Column> columns = new ArrayList<>(plan.carried());
    List<String> expressions = new ArrayList<>(MySqlColumns.quoted(columns));
    for (RuleSet.Rule rule : plan.rules().keep()) {
      columns.add(new Column(rule.name(), ColumnType.of(SqlType.INT), false));
      expressions.add(plan.serverComputes(rule) ? "IF(" + sql(rule) + ", 1, 0)" : "NULL");
    }
    int firstSet = columns.size();
    for (int i = 0; i < setTypes.size(); i++) {
      RuleSet.Rule rule = plan.rules().set().get(i);
      columns.add(new Column(rule.name(), setTypes.get(i), true));
      expressions.add(plan.serverComputes(rule) ? sql(rule) : "NULL");
    }
    ColumnReader reader = MySqlColumns.ofExpressions(columns, expressions);
    int carried = plan.carried().size();
    ask(
        () ->
            source.stream(
                sourceRows.selecting(reader.selectList(), after, upTo),
                result -> {
                  @Nullable Object[] all = reader.read(result);
                  List<@Nullable Object> values = Arrays.asList(all);
                  answers.accept(
                      Arrays.copyOf(all, carried),
                      values.subList(carried, firstSet).stream()
                          .map(truth -> Objects.equals(truth, 1L))
                          .toList(),
                      values.subList(firstSet, all.length));
                  return true;
                }));
  }

  /** Returns false if a rule fails on some row, as on an overflow. */
  private boolean ask(Runnable query) {
    try {
      source.asRulesRead(
          plan.facts().getOrDefault("sql_mode", "ALLOW_INVALID_DATES"),
          plan.facts().get(Plan.TODAY),
          query);
      return true;
    } catch (DatabaseException e) {
      if (e.connectionLost() || e.lockedOut()) {
        throw e;
      }
      return false;
    }
  }

  private String sql(Output output) {
    return switch (output.origin()) {
      case COPIED -> TableName.quote(output.source());
      case COMPUTED -> sql(plan.ruleOf(output));
      case OWN -> plan.marksDeletes() ? "NULL" : droppedBy();
      case BLANK -> "NULL";
    };
  }

  private String droppedBy() {
    Sql cases = Sql.of("CASE WHEN FALSE THEN NULL");
    plan.rules()
        .keep()
        .forEach(
            rule -> cases.add(" WHEN " + sql(rule) + " IS NOT TRUE THEN ").string(rule.name()));
    return cases.add(" END").text();
  }

  /** A rule that compiled is one expression, with no comment and no subquery. */
  private static String sql(RuleSet.Rule rule) {
    return "(" + rule.sql() + ")";
  }
}
