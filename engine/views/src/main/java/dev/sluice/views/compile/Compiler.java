package dev.sluice.views.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.Streams;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.views.bind.Binder;
import dev.sluice.views.bind.Block;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.bind.Ref;
import dev.sluice.views.bind.Relation;
import dev.sluice.views.bind.Source;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import dev.sluice.views.program.Shape;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compiles one SELECT, or refuses it with the reason and another way to write it. */
public final class Compiler {
  private static final int LONGEST_NAME = 64;

  /** The tables that a SELECT may read. */
  public interface Inputs {
    /** Of the table that stands for this name. */
    Shape shape(TableName name);

    /** Whether the file keeps a column of that table from views. */
    boolean hides(TableName name, String column);
  }

  private final Workspace space;
  private final Inputs inputs;
  private final BiMap<TableName, Relation> tables = HashBiMap.create();
  private final IdentityHashMap<Query, Relation> derived = new IdentityHashMap<>();
  private final Map<Relation, RankStage> ranks = new HashMap<>();
  private final Binder.World world = new World();

  private Compiler(Workspace space, Inputs inputs) {
    this.space = space;
    this.inputs = inputs;
  }

  /** Takes further probes, which come after the join's own. */
  public static Program compile(
      Query query, TableName target, Inputs inputs, Typist typist, List<String> probes) {
    Workspace space = new Workspace(typist);
    Compiler compiler = new Compiler(space, inputs);
    List<Block> blocks = compiler.bind(query);
    String proof = proof(blocks);
    List<Branch> branches = blocks.stream().map(compiler::branch).toList();
    Stage last =
        JoinStage.of(space, branches, compiler.names(blocks), new Purpose("", proof, true, false));
    return space.program(
        target,
        last,
        proof,
        Stream.concat(Probes.of(space, branches, last.relation()).stream(), probes.stream())
            .toList());
  }

  private List<Block> bind(Query query) {
    List<Block> blocks = new ArrayList<>();
    for (Query.Select select : query.branches()) {
      if (!select.limit().isEmpty()) {
        throw new Refusal(
            "LIMIT is kept live only in a subquery.",
            RankStage.unbounded().problems().get(0).remedy());
      }
      Block block = new Binder(world, null).bind(select, false);
      int width =
          !query.names().isEmpty()
              ? query.names().size()
              : blocks.isEmpty() ? block.items().size() : blocks.get(0).items().size();
      if (block.items().size() != width) {
        throw new Refusal(
            "A SELECT has " + block.items().size() + " columns where " + width + " are needed.",
            "Give each part of a UNION, and each WITH, the same number.");
      }
      blocks.add(
          block.withItems(
              Streams.mapWithIndex(
                      block.items().stream(),
                      (item, i) ->
                          new Query.Item(
                              withoutTies(item.value(), block),
                              query.names().isEmpty() ? item.name() : query.names().get((int) i)))
                  .toList()));
    }
    return blocks;
  }

  private static List<Node> withoutTies(List<Node> value, Block block) {
    return Nodes.bare(value).get(0) instanceof Block.Rank rank && Nodes.bare(value).size() == 1
        ? List.of(
            new Block.Rank(
                rank.partition(),
                Stream.concat(rank.order().stream(), block.tieBreakers().stream()).toList()))
        : value;
  }

  /** It is printed before the stages add their own conditions to the blocks. */
  private static String proof(List<Block> blocks) {
    return blocks.stream()
        .map(block -> Printer.PROOF.select(block, block.equals(blocks.get(0))))
        .collect(joining(" UNION ALL "));
  }

  private List<String> names(List<Block> blocks) {
    List<String> names = blocks.get(0).items().stream().map(Query.Item::name).toList();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (name.length() > LONGEST_NAME
          || space.dialect().base().columns().whyUnfit(name).isPresent()
          || name.toLowerCase(Locale.ROOT).startsWith(Program.INDEX)
          || !seen.add(name)) {
        throw new Refusal(
            seen.contains(name)
                ? "The SELECT has two columns named " + name + "."
                : "No column of a view can have the name " + name + ".",
            "Give it another name with AS.");
      }
    }
    return names;
  }

  private Relation derive(Query query, String alias) {
    List<Block> blocks = bind(query);
    Purpose purpose = new Purpose("the derived table " + alias, proof(blocks), false, false);
    Block block = blocks.get(0);
    List<Block.Rank> rank =
        block.items().stream()
            .filter(item -> item.value().size() == 1)
            .flatMap(item -> item.value().stream())
            .flatMap(node -> node instanceof Block.Rank each ? Stream.of(each) : Stream.empty())
            .toList();
    if (blocks.size() > 1 || block.distinct() || rank.size() != 1) {
      return JoinStage.of(space, blocks.stream().map(this::branch).toList(), names(blocks), purpose)
          .relation();
    }
    noteTies(block);
    Columns columns = RankStage.columns(block, rank.get(0));
    Stage lower =
        JoinStage.of(
            space,
            List.of(branch(block.withItems(columns.items()))),
            columns.names(),
            new Purpose("the rows that are ranked", "", false, true));
    RankStage first =
        new RankStage(space, block, rank.get(0), columns, lower, names(blocks), purpose);
    ranks.put(first.stage().relation(), first);
    return first.stage().relation();
  }

  private Branch branch(Block block) {
    boundRanks(block);
    if (!block.distinct()) {
      return block.grouped() ? GroupStage.of(space, block) : Branch.of(block);
    }
    Block rows = block.grouped() ? over(block) : block;
    List<List<Node>> all = rows.items().stream().map(Query.Item::value).toList();
    return GroupStage.of(
        space,
        new Block(
            false,
            rows.items(),
            rows.sources(),
            rows.where(),
            all,
            List.of(),
            List.of(),
            List.of()));
  }

  /** A plain SELECT of a private table that holds the groups. */
  private Block over(Block grouped) {
    List<String> names = IntStream.range(0, grouped.items().size()).mapToObj(i -> "c" + i).toList();
    Source source =
        space.source(
            "groups",
            JoinStage.of(
                    space,
                    List.of(GroupStage.of(space, grouped)),
                    names,
                    Purpose.inner("the groups"))
                .relation(),
            false);
    return Block.join(
        source.relation().shown().stream()
            .map(field -> new Query.Item(List.of(source.ref(field)), field.name()))
            .toList(),
        List.of(source),
        List.of());
  }

  /**
   * Rows without a key that the proof can see may still tie, if they differ only in letter case.
   */
  private void noteTies(Block block) {
    if (block.sources().stream()
        .map(Source::relation)
        .anyMatch(
            relation ->
                !relation.tieBreakers().equals(relation.key())
                    && relation.tieBreakers().stream()
                        .anyMatch(field -> field.collation() != null))) {
      space.loosen();
    }
  }

  private void boundRanks(Block block) {
    if (!block.limit().isEmpty()) {
      noteTies(block);
    }
    for (List<Node> expression : block.expressions().toList()) {
      if (!Block.within(expression, Block.Rank.class).isEmpty()) {
        throw RankStage.unbounded();
      }
      Block.within(expression, Block.class).forEach(this::boundRanks);
    }
    for (Source source : block.sources()) {
      RankStage rank = ranks.get(source.relation());
      if (rank != null) {
        rank.readUnder(
            source,
            Stream.concat(Links.Level.of(block).conditions().stream(), source.on().stream())
                .toList());
      }
    }
  }

  private final class World implements Binder.World {
    @Override
    public Source source(Query.From from) {
      Query query = from.derived();
      if (query != null && !derived.containsKey(query)) {
        derived.put(query, derive(query, from.alias()));
      }
      Relation relation =
          query != null
              ? requireNonNull(derived.get(query))
              : tables.computeIfAbsent(
                  requireNonNull(from.table()),
                  name -> space.input(name.toString(), inputs.shape(name)));
      return space.source(from.alias(), relation, from.left());
    }

    @Override
    public void refuseHidden(Source source, String column) {
      TableName table = tables.inverse().get(source.relation());
      if (table != null && inputs.hides(table, column)) {
        throw new Refusal(
            "The SELECT names the column "
                + column
                + " of "
                + table
                + ", which another entry omits or masks, or which is held back.",
            "Leave it out, or read that entry's target. The log says how to admit a held-back column.");
      }
    }

    @Override
    public Field typeOf(List<Node> expression) {
      String from =
          Block.refs(expression).stream()
              .map(Ref::source)
              .distinct()
              .map(Printer.MARKED::table)
              .collect(joining(", "));
      return space
          .type(
              "SELECT "
                  + Printer.MARKED.print(expression)
                  + " AS c0"
                  + (from.isEmpty() ? "" : " FROM " + from))
          .get(0);
    }

    @Override
    public boolean isMariaDb() {
      return space.typist().isMariaDb();
    }

    @Override
    public ViewDialect dialect() {
      return space.dialect();
    }

    @Override
    public void refuseUnsteady(Token function) {
      if (!space.typist().isSteady(function.name())) {
        throw new Refusal(
            function.text() + " does not give one value from its arguments alone.",
            "Compute the value from one row, or with COUNT, SUM, AVG, MIN, MAX or an aggregate that makes a list.");
      }
    }
  }
}
