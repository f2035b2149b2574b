package dev.sluice.planning;

import static java.util.Objects.requireNonNull;

import com.alibaba.fastjson2.JSON;
import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.CreateStatement;
import dev.sluice.database.Session;
import dev.sluice.store.Stores;
import dev.sluice.views.syntax.Grammar;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Parser;
import dev.sluice.views.syntax.Query;
import dev.sluice.views.syntax.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Finds the outputs that hold JSON, for a sink that nests them. MariaDB's JSON is text, so there it
 * takes a column's CHECK, or the function that computes the value, to tell.
 *
 * @param source the server with the table that the entry reads
 */
record JsonOutputs(Pipeline pipeline, TableEntry entry, Session source) {
  /** The functions whose result is JSON. */
  private static final Pattern BUILDER =
      Pattern.compile(
          "(?i)\\s*JSON_(OBJECT|ARRAY\\w*|EXTRACT|QUERY|MERGE\\w*|SET|INSERT|REPLACE|REMOVE|KEYS|COMPACT)\\b");

  /** A plan's facts, with {@link Plan#JSON_OUTPUTS} if the sink needs it and there are any. */
  Map<String, String> addTo(Map<String, String> facts, List<Output> outputs) {
    Sink sink = entry.sink();
    if (sink == null || !Stores.of(sink).writesJson(sink)) {
      return facts;
    }
    Supplier<CreateStatement> table =
        Suppliers.memoize(() -> new CreateStatement(source, entry.from()));
    List<String> names =
        outputs.stream().filter(output -> holdsJson(output, table)).map(Output::name).toList();
    Map<String, String> all = new TreeMap<>(facts);
    if (!names.isEmpty()) {
      all.put(Plan.JSON_OUTPUTS, JSON.toJSONString(names));
    }
    return all;
  }

  private boolean holdsJson(Output output, Supplier<CreateStatement> table) {
    ColumnType type = output.produced();
    if (output.origin() == Output.Origin.BLANK
        || type.family() != Family.TEXT
        || output.mask() != null
        || entry.readsTopic()
        || !source.isMariaDb()) {
      return type.sql() == SqlType.JSON;
    }
    if (!output.copies()) {
      return entry.rules().set().stream()
          .anyMatch(
              rule ->
                  rule.name().equalsIgnoreCase(output.source())
                      && BUILDER.matcher(rule.sql()).lookingAt());
    }
    if (view(entry.from()).isPresent()) {
      // A view's table has no CHECK, but keeps the type that MariaDB gives a JSON column.
      return (type.sql() == SqlType.LONGTEXT && "utf8mb4_bin".equals(type.collation()))
          || builds(entry.from(), output.source(), Set.of());
    }
    return table
        .get()
        .attributes(new Column(output.source(), type, true))
        .contains("CHECK (json_valid(" + TableName.quote(output.source()) + "))");
  }

  private Optional<Origin.Select> view(TableName name) {
    return pipeline.views().stream()
        .filter(view -> view.to().equalsIgnoreCase(name))
        .map(view -> (Origin.Select) view.origin())
        .findFirst();
  }

  /**
   * Whether a view computes this column with a JSON function. Takes the views above it, since they
   * may form a circle.
   */
  private boolean builds(TableName name, String column, Set<TableName> above) {
    return !above.contains(name)
        && view(name)
            .filter(select -> !select.sql().isEmpty())
            .filter(
                select ->
                    builds(
                        Parser.parse(
                                select.sql(),
                                Grammar.of(pipeline.target().kind()),
                                table -> Optional.ofNullable(select.definitions().get(table)))
                            .query(),
                        column,
                        Sets.union(above, Set.of(name))))
            .isPresent();
  }

  /** A column that no item names comes from a {@code *}. */
  private boolean builds(Query query, String column, Set<TableName> above) {
    Query.Select select = query.branches().get(0);
    return select.items().stream()
        .filter(item -> item.name().equalsIgnoreCase(column))
        .findFirst()
        .map(item -> builds(item.value(), select, above))
        .orElseGet(
            () ->
                select.items().stream()
                        .anyMatch(
                            item -> item.value().get(0) instanceof Token star && star.isStar())
                    && reads(select, column, above));
  }

  private boolean builds(List<Node> expression, Query.Select select, Set<TableName> above) {
    List<Node> nodes = Nodes.bare(expression);
    if (nodes.size() == 1 && nodes.get(0) instanceof Query subquery) {
      Query.Select inner = subquery.branches().get(0);
      return builds(inner.items().get(0).value(), inner, above);
    }
    if (nodes.size() == 2
        && nodes.get(0) instanceof Token function
        && nodes.get(1) instanceof Node.Paren call) {
      return BUILDER.matcher(function.keyword()).matches()
          || (function.is("COALESCE", "IFNULL", "IF")
              && Nodes.commas(call.inside()).stream()
                  .skip(function.is("IF") ? 1 : 0)
                  .anyMatch(choice -> builds(choice, select, above)));
    }
    return nodes.size() == 1
        && nodes.get(0) instanceof Token name
        && !name.parts().isEmpty()
        && reads(select, name.name(), above);
  }

  /** Whether one of a SELECT's derived tables or views builds a column of this name. */
  private boolean reads(Query.Select select, String column, Set<TableName> above) {
    return select.from().stream()
        .anyMatch(
            from -> {
              Query derived = from.derived();
              return derived != null
                  ? builds(derived, column, above)
                  : builds(requireNonNull(from.table()), column, above);
            });
  }
}
