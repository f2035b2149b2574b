package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.bind.Block;
import dev.sluice.views.bind.Ref;
import dev.sluice.views.bind.Source;
import dev.sluice.views.dialect.IndexPart;
import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Lexer;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps the first rows of each partition. All rows wait in a private table, whose index gives each
 * place's holder without a sort.
 */
final class RankStage {
  private static final int MOST_PLACES = 100;

  private final Stage stage;
  private final Field place;
  private int places;

  /** Takes the columns that the lower stage holds, and a block with one item that is the rank. */
  RankStage(
      Workspace space,
      Block block,
      Block.Rank rank,
      Columns columns,
      Stage lower,
      List<String> names,
      Purpose purpose) {
    List<Field> held = lower.relation().fields();
    Map<Field, Field> origins = new LinkedHashMap<>();
    List<Field> fields = new ArrayList<>();
    int position = Iterables.indexOf(block.items(), item -> item.value().equals(List.of(rank)));
    this.place = new Field(names.get(position), "bigint", null, false, false);
    for (Query.Item item : block.items()) {
      if (fields.size() == position) {
        fields.add(place);
      } else {
        Field origin = held.get(columns.indexOf(item.value()));
        fields.add(origin.as(names.get(fields.size()), origin.nullable(), false));
        origins.put(Iterables.getLast(fields), origin);
      }
    }
    List<Field> partition =
        partition(rank).stream().map(value -> held.get(columns.indexOf(value))).distinct().toList();
    List<Field> key = new ArrayList<>();
    for (Field origin : partition) {
      if (!origins.containsValue(origin)) {
        fields.add(origin.as("_sluice_part" + key.size(), origin.nullable(), true));
        origins.put(Iterables.getLast(fields), origin);
      }
      key.add(Maps.filterValues(origins, origin::equals).keySet().iterator().next());
    }
    Source rows = space.source("rows", lower.relation(), false);
    rows.used().addAll(lower.relation().shown());
    Queue queue = space.queue(rows, partition, Queue.Kind.VERSIONS);
    this.stage =
        space.stage(purpose, fields, Stream.concat(key.stream(), Stream.of(place)).toList());
    Set<Field> seen = new HashSet<>(partition);
    List<IndexPart> order =
        rank.order().stream()
            .map(
                term ->
                    new IndexPart(
                        held.get(columns.indexOf(term.value())), term.descending(), false))
            .filter(part -> seen.add(part.field()))
            .toList();
    String holder = holder(lower, queue, order);
    String insert =
        stage.insert(Stream.concat(origins.keySet().stream(), Stream.of(place)).toList())
            + origins.values().stream()
                .map(origin -> "l." + space.dialect().name(origin) + ", ")
                .collect(joining());
    String holders =
        lower.table() + " l" + lower.indexes().force(IndexPart.plain(List.of(Field.ID)));
    String found = queue.taken() + stage.joinedTo(queue, key, false);
    stage.step(
        queue,
        false,
        found,
        () ->
            Stream.concat(
                    Stream.of(stage.delete(found)),
                    IntStream.range(0, places)
                        .mapToObj(
                            before ->
                                insert
                                    + (before + 1)
                                    + queue.taken()
                                    + space
                                        .dialect()
                                        .join(
                                            false,
                                            holders,
                                            "l",
                                            "l."
                                                + Field.ID.name()
                                                + " = ("
                                                + holder
                                                + " LIMIT 1 OFFSET "
                                                + before
                                                + ")")))
                .toList());
  }

  /** What the lower stage must hold. */
  static Columns columns(Block block, Block.Rank rank) {
    Columns columns = new Columns();
    block.items().stream()
        .map(Query.Item::value)
        .filter(value -> !value.equals(List.of(rank)))
        .forEach(columns::add);
    partition(rank).forEach(columns::add);
    rank.order().forEach(term -> columns.add(term.value()));
    return columns;
  }

  static Refusal unbounded() {
    return new Refusal(
        "ROW_NUMBER is kept only for the first 100 rows of a partition or fewer, since one new row renumbers all after it.",
        "Write SELECT ... FROM (SELECT ..., ROW_NUMBER() OVER (...) AS n FROM ...) ranked WHERE n <= 3.");
  }

  Stage stage() {
    return stage;
  }

  /** Keeps as many places as the conditions on a mention of it let through. */
  void readUnder(Source source, List<List<Node>> conditions) {
    Node number = new Ref(source, place);
    int last =
        conditions.stream()
            .flatMapToInt(
                nodes -> {
                  OptionalInt bound = Nodes.number(nodes.subList(nodes.size() - 1, nodes.size()));
                  boolean compares =
                      nodes.get(0).equals(number)
                          && (nodes.size() == 3
                              ? nodes.get(1).is("=", "<", "<=")
                              : nodes.size() == 5 && nodes.get(1).is("BETWEEN"));
                  return bound.stream()
                      .filter(any -> compares)
                      .map(value -> nodes.get(1).is("<") ? value - 1 : value);
                })
            .min()
            .orElse(Integer.MAX_VALUE);
    if (last > MOST_PLACES) {
      throw unbounded();
    }
    places = Math.max(places, last);
  }

  private static List<List<Node>> partition(Block.Rank rank) {
    return rank.partition().isEmpty() ? List.of(Lexer.split("0")) : rank.partition();
  }

  /** An order that only descends reads an ascending index backwards, which every server can. */
  private static String holder(Stage lower, Queue queue, List<IndexPart> order) {
    boolean backwards = order.stream().allMatch(IndexPart::descending);
    List<IndexPart> parts = new ArrayList<>(lower.relation().dialect().finding(queue.columns()));
    order.forEach(
        part -> parts.add(new IndexPart(part.field(), part.descending() && !backwards, false)));
    return "SELECT r."
        + Field.ID.name()
        + " FROM "
        + lower.table()
        + " r"
        + lower.indexes().force(parts)
        + " WHERE "
        + queue.finds("r", queue.columns())
        + lower.indexes().order("r", parts, backwards);
  }
}
