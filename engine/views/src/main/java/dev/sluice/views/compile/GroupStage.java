package dev.sluice.views.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.bind.Block;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.bind.Ref;
import dev.sluice.views.bind.Source;
import dev.sluice.views.dialect.IndexPart;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Lexer;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns a grouped SELECT into private tables of its rows and of its totals, and a branch over the
 * totals. No aggregate reads a whole group, unless its result holds the whole group.
 */
final class GroupStage {
  private static final List<Node> ZERO = Lexer.split("0");

  private final Workspace space;
  private final Block block;
  private final Columns columns;
  private final Stage rows;
  private final List<Field> keys;
  private final Source totals;

  private GroupStage(Workspace space, Block block, List<List<Node>> groupBy, Columns columns) {
    this.space = space;
    this.block = block;
    this.columns = columns;
    this.rows =
        JoinStage.of(
            space,
            List.of(Branch.of(Block.join(columns.items(), block.sources(), block.where()))),
            columns.names(),
            Purpose.inner("the rows that are grouped"));
    this.keys = groupBy.stream().map(this::field).distinct().toList();
    List<TotalsStage.Measure> measures =
        block.aggregates().stream()
            .filter(call -> !call.distinct())
            .flatMap(this::measures)
            .toList();
    this.totals =
        space.source(
            "totals",
            TotalsStage.of(space, rows.relation(), keys, measures, block.groupBy().isEmpty())
                .relation(),
            false);
  }

  static Branch of(Workspace space, Block block) {
    List<List<Node>> groupBy = block.groupBy().isEmpty() ? List.of(ZERO) : block.groupBy();
    Columns columns = new Columns();
    groupBy.forEach(columns::add);
    block.aggregates().forEach(call -> stored(call, space.dialect()).forEach(columns::add));
    results(block)
        .forEach(
            result ->
                rewrite(
                    result,
                    call -> call,
                    value -> {
                      columns.add(value);
                      return value.get(0);
                    }));
    if (picksText(block)) {
      space.loosen();
    }
    return new GroupStage(space, block, groupBy, columns).branch();
  }

  /** Whether it may show any one of several texts that are equal under their collation. */
  static boolean picksText(Block block) {
    return Streams.concat(
            block.groupBy().stream(),
            block.distinct() ? block.results() : Stream.empty(),
            block.aggregates().stream()
                .filter(
                    call -> call.name().matches("MIN|MAX") || (call.distinct() && call.isList()))
                .flatMap(call -> call.arguments().stream()))
        .flatMap(value -> Block.refs(value).stream())
        .anyMatch(ref -> ref.field().collation() != null);
  }

  private static Stream<List<Node>> results(Block block) {
    return Stream.concat(
        block.items().stream().map(Query.Item::value), Nodes.conjuncts(block.having()).stream());
  }

  /** What an aggregate needs of each row. */
  private static Stream<List<Node>> stored(Block.Aggregate call, ViewDialect dialect) {
    if (call.name().matches("MIN|MAX")) {
      return Stream.of(call.arguments().get(0), isNull(call));
    }
    List<List<Node>> bytes =
        call.arguments().stream()
            .map(argument -> Block.Aggregate.bytesOf(argument, dialect))
            .toList();
    return Block.parts(call)
        .filter(part -> !bytes.contains(part) && (!call.isList() || !isConstant(part)));
  }

  private static List<Node> isNull(Block.Aggregate call) {
    return Nodes.around("CASE WHEN (_) IS NULL THEN 1 ELSE 0 END", call.arguments().get(0));
  }

  private static boolean isConstant(List<Node> expression) {
    return Block.within(expression, Ref.class).isEmpty()
        && Block.within(expression, Block.class).isEmpty();
  }

  /** Replaces an expression's aggregates, and the parts that any row of the group can give. */
  @CanIgnoreReturnValue
  private static List<Node> rewrite(
      List<Node> result,
      Function<Block.Aggregate, Node> aggregate,
      Function<List<Node>, Node> ofRow) {
    if (Block.within(result, Block.Aggregate.class).isEmpty()) {
      return isConstant(result) ? result : List.of(ofRow.apply(result));
    }
    return rewriteEach(result, aggregate, ofRow);
  }

  private static List<Node> rewriteEach(
      List<Node> nodes,
      Function<Block.Aggregate, Node> aggregate,
      Function<List<Node>, Node> ofRow) {
    List<Node> rewritten = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      if (node.is("IN", "ANY", "SOME", "ALL", "EXISTS")
          && i + 1 < nodes.size()
          && nodes.get(i + 1) instanceof Block) {
        if (!node.is("EXISTS")) {
          throw new Refusal(
              "One expression has both an aggregate and IN with a subquery.",
              "Group in a derived table, and put the IN outside it.");
        }
        rewritten.add(ofRow.apply(nodes.subList(i, i + 2)));
        i++;
      } else if (node instanceof Block.Aggregate call) {
        rewritten.add(aggregate.apply(call));
      } else if (node instanceof Node.Paren paren) {
        rewritten.add(new Node.Paren(rewriteEach(paren.inside(), aggregate, ofRow)));
      } else {
        rewritten.add(node instanceof Token ? node : ofRow.apply(List.of(node)));
      }
    }
    return rewritten;
  }

  private Branch branch() {
    // The aggregates' indexes come first, since the other lookups can share them.
    Map<Block.Aggregate, Node> calls =
        Maps.toMap(block.aggregates(), call -> Token.symbol(aggregate(call)));
    List<List<Node>> results =
        results(block)
            .map(result -> rewrite(result, call -> requireNonNull(calls.get(call)), this::ofRow))
            .toList();
    List<Query.Item> items = new ArrayList<>();
    Map<Integer, Ref> equivalents = new HashMap<>();
    for (Query.Item item : block.items()) {
      int stored = columns.indexOf(item.value());
      if (stored >= 0 && stored < keys.size()) {
        equivalents.put(items.size(), totals.ref(keys.get(stored)));
      }
      items.add(new Query.Item(results.get(items.size()), item.name()));
    }
    Block join = Block.join(items, List.of(totals), results.subList(items.size(), results.size()));
    return new Branch(join, new Links(join), equivalents, true);
  }

  private Field field(List<Node> expression) {
    return rows.relation().fields().get(columns.indexOf(expression));
  }

  /** Text comes from a row that is there, since the totals keep the spelling that came first. */
  private Node ofRow(List<Node> expression) {
    Field field = field(expression);
    return keys.contains(field) && field.collation() == null
        ? totals.ref(field)
        : Token.symbol("(SELECT r." + field.name() + inGroup(rows, List.of()) + " LIMIT 1)");
  }

  private Stream<TotalsStage.Measure> measures(Block.Aggregate call) {
    return switch (call.name()) {
      case "COUNT" -> Stream.of(measure(call, false));
      case "SUM", "AVG" -> Stream.of(measure(call, false), measure(call, true));
      default -> Stream.empty();
    };
  }

  private TotalsStage.Measure measure(Block.Aggregate call, boolean sum) {
    return new TotalsStage.Measure(sum, call.arguments().stream().map(this::field).toList());
  }

  private String aggregate(Block.Aggregate call) {
    if (call.name().matches("MIN|MAX")) {
      Field value = field(call.arguments().get(0));
      Field absent = field(isNull(call));
      List<Field> further = List.of(absent, value);
      return "(SELECT r.%s%s AND r.%s = 0%s LIMIT 1)"
          .formatted(
              value.name(),
              inGroup(rows, further),
              absent.name(),
              rows.indexes().order("r", groupThen(further), call.name().equals("MAX")));
    }
    if (call.isList()) {
      List<Block.Order> order =
          call.order().stream()
              .map(term -> new Block.Order(overRows(term.value(), call), term.descending()))
              .toList();
      Node over =
          new Block.Aggregate(
              call.name(),
              call.distinct(),
              call.arguments().stream().map(value -> overRows(value, call)).toList(),
              order,
              call.tail(),
              call.filter().isEmpty() ? List.of() : overRows(call.filter(), call));
      return "(SELECT " + Printer.MARKED.print(List.of(over)) + inGroup(rows, List.of()) + ")";
    }
    Function<Field, String> total =
        call.distinct() ? distinctTotals(call) : field -> totals.ref(field).sql();
    String count = total.apply(measure(call, false).field());
    if (call.name().equals("COUNT")) {
      return count;
    }
    String sum = total.apply(measure(call, true).field());
    return call.name().equals("SUM")
        ? space
            .dialect()
            .sum(
                field(call.arguments().get(0)),
                measure(call, true).field(),
                "(CASE WHEN %s > 0 THEN %s END)".formatted(count, sum))
        : "(%s / NULLIF(%s, 0))".formatted(sum, count);
  }

  private List<Node> overRows(List<Node> value, Block.Aggregate call) {
    for (List<Node> argument : call.arguments()) {
      if (value.equals(Block.Aggregate.bytesOf(argument, space.dialect()))) {
        return Block.Aggregate.bytesOf(overRows(argument, call), space.dialect());
      }
    }
    return isConstant(value) ? value : List.of(Token.symbol("r." + field(value).name()));
  }

  /** The totals of a table that has one row for each value of each group. */
  private Function<Field, String> distinctTotals(Block.Aggregate call) {
    List<Field> finer =
        Stream.concat(keys.stream(), measure(call, false).columns().stream()).distinct().toList();
    Stage values = TotalsStage.of(space, rows.relation(), finer, List.of(), false);
    Stage counted = TotalsStage.of(space, values.relation(), keys, measures(call).toList(), false);
    return field -> "COALESCE((SELECT r." + field.name() + inGroup(counted, List.of()) + "), 0)";
  }

  /**
   * The FROM and WHERE for a stage's rows of the present group, by an index that goes on with some
   * columns.
   */
  private String inGroup(Stage stage, List<Field> further) {
    String hint = stage.indexes().force(groupThen(further));
    return " FROM "
        + Printer.mark(stage.relation(), "r", hint)
        + keys.stream()
            .map(key -> space.dialect().same(key, "r." + key.name(), totals.ref(key).sql()))
            .collect(joining(" AND ", " WHERE ", ""));
  }

  private List<IndexPart> groupThen(List<Field> further) {
    return Stream.concat(
            space.dialect().finding(keys).stream(),
            IndexPart.plain(further).stream().filter(part -> !keys.contains(part.field())))
        .toList();
  }
}
