package dev.sluice.views.bind;

import com.google.common.collect.Lists;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Lexer;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves the names of one SELECT. */
public final class Binder {
  private static final int MOST_TABLES = 50;

  /** As a bare word, each has a value on PostgreSQL that is no column's. */
  private static final Pattern IMPLICIT =
      Pattern.compile(
          "T\\d+|[XC](MIN|MAX)|CTID|TABLEOID|(SESSION_|SYSTEM_)?USER|CURRENT_(SCHEMA|CATALOG)");

  /** What a SELECT is resolved against. */
  public interface World {
    /** A new source, with an alias of its own. */
    Source source(Query.From from);

    /** Refuses a column that a source lacks because the file hides it. */
    void refuseHidden(Source source, String column);

    /** The type that the server gives an expression. */
    Field typeOf(List<Node> expression);

    /** Refuses a function that does not give one value, from its arguments alone. */
    void refuseUnsteady(Token function);

    ViewDialect dialect();

    boolean isMariaDb();
  }

  private final World world;
  private final @Nullable Binder outer;
  private final List<Source> sources = new ArrayList<>();

  /** The right side of each USING, which a bare name does not mean. */
  private final Set<Ref> shadowed = new HashSet<>();

  private final List<Ref> shared = new ArrayList<>();

  public Binder(World world, @Nullable Binder outer) {
    this.world = world;
    this.outer = outer;
  }

  /** Takes whether only the existence of a row matters. */
  public Block bind(Query.Select select, boolean exists) {
    if (select.from().size() > MOST_TABLES) {
      throw new Refusal(
          "The SELECT joins more than 50 tables.", "Split it into views that read each other.");
    }
    select.from().forEach(this::join);
    List<Query.Item> items = select.items().stream().flatMap(item -> items(item, exists)).toList();
    List<List<Node>> where = new ArrayList<>(Nodes.conjuncts(bind(select.where())));
    List<List<Node>> groupBy =
        select.groupBy().stream()
            .flatMap(term -> term(term, items, false).stream())
            .map(Block.Order::value)
            .toList();
    List<Node> having =
        new Expressions(
                this,
                name ->
                    !isMySql()
                            || groupBy.stream()
                                .flatMap(key -> Ref.of(key).stream())
                                .anyMatch(ref -> ref.field().name().equalsIgnoreCase(name))
                        ? Optional.empty()
                        : named(items, name))
            .bind(select.having());
    boolean limited = !select.limit().isEmpty();
    List<Block.Order> order =
        limited
            ? select.orderBy().stream().flatMap(term -> term(term, items, true).stream()).toList()
            : List.of();
    Block block =
        new Block(select.distinct(), items, sources, where, groupBy, having, order, select.limit());
    if (block.grouped()) {
      new Dependencies(block).check();
    } else if (!having.isEmpty()) {
      where.add(having);
      having = List.of();
    }
    if (limited && !exists) {
      order = Stream.concat(order.stream(), block.tieBreakers().stream()).toList();
    }
    return new Block(
        select.distinct(), items, sources, where, groupBy, having, order, select.limit());
  }

  boolean isMySql() {
    return world.dialect().base().kind() == Account.Kind.MYSQL;
  }

  World world() {
    return world;
  }

  List<Node> bind(List<Node> expression) {
    return new Expressions(this, name -> Optional.empty()).bind(expression);
  }

  /** The column that a name means here. A word that means none is left to the server. */
  Optional<Ref> column(Token name) {
    List<String> parts = name.parts();
    List<Source> meant = parts.size() == 1 ? sources : sourcesNamed(parts.get(parts.size() - 2));
    List<Ref> found =
        meant.stream()
            .flatMap(source -> source.find(name.name()).stream())
            .filter(ref -> parts.size() > 1 || !shadowed.contains(ref))
            .toList();
    if (found.size() > 1) {
      throw new Refusal(
          "The column " + name.text() + " is in several tables.",
          "Write " + found.get(0) + " or " + found.get(1) + ".");
    }
    if (!found.isEmpty()) {
      return Optional.of(found.get(0));
    }
    meant.forEach(source -> world.refuseHidden(source, name.name()));
    if (outer != null && (parts.size() == 1 || meant.isEmpty())) {
      return outer.column(name);
    }
    if (name.kind() == Token.Kind.NAME || IMPLICIT.matcher(name.keyword()).matches()) {
      throw new Refusal(
          "The SELECT's tables have no column " + name.text() + ".",
          Spelling.hint(
              name.name(),
              (meant.isEmpty() ? sources : meant)
                  .stream()
                      .flatMap(source -> source.relation().shown().stream())
                      .map(Field::name)
                      .toList()));
    }
    return Optional.empty();
  }

  private List<Source> sourcesNamed(String name) {
    return sources.stream().filter(source -> source.name().equalsIgnoreCase(name)).toList();
  }

  private void join(Query.From from) {
    Source source = world.source(from);
    for (String name : from.using()) {
      Ref before = column(new Token(Token.Kind.NAME, name, List.of(name))).orElseThrow();
      Ref own =
          source
              .find(name)
              .orElseThrow(
                  () ->
                      new Refusal(
                          from.alias() + " has no column " + name + " to join by.",
                          "Write the join with ON."));
      source.on().add(List.of(before, Token.symbol("="), own));
      shadowed.add(own);
      shared.add(before);
    }
    sources.add(source);
    source.on().addAll(Nodes.conjuncts(bind(from.on())));
  }

  private Stream<Query.Item> items(Query.Item item, boolean exists) {
    if (item.value().size() > 1 || !(item.value().get(0) instanceof Token star && star.isStar())) {
      return Stream.of(new Query.Item(bind(item.value()), item.name()));
    }
    if (exists) {
      return Stream.of(new Query.Item(Lexer.split("1"), "1"));
    }
    boolean all = star.parts().isEmpty();
    List<Source> meant = all ? sources : sourcesNamed(star.name());
    if (meant.isEmpty()) {
      throw new Refusal(
          "The SELECT has no table " + star.name() + ".",
          Spelling.hint(star.name(), sources.stream().map(Source::name).toList()));
    }
    return Stream.concat(
            all ? shared.stream() : Stream.<Ref>empty(),
            meant.stream().flatMap(source -> source.relation().shown().stream().map(source::ref)))
        .distinct()
        .filter(ref -> !all || !shadowed.contains(ref))
        .map(ref -> new Query.Item(List.of(ref), ref.field().name()));
  }

  /**
   * GROUP BY prefers a column to an alias of the same name, and ORDER BY the alias. On PostgreSQL,
   * a name within an expression is no alias.
   */
  private List<Block.Order> term(List<Node> written, List<Query.Item> items, boolean ordering) {
    boolean aliasFirst =
        ordering
            && (isMySql()
                || written.stream()
                    .skip(1)
                    .allMatch(
                        node ->
                            node.is("ASC", "DESC")
                                || (node instanceof Token token
                                    && token.text().matches("(?is)NULLS.*"))));
    return Expressions.order(
        written,
        Lists.transform(items, Query.Item::value),
        new Expressions(
                this,
                name ->
                    aliasFirst || sources.stream().allMatch(source -> source.find(name).isEmpty())
                        ? named(items, name)
                        : Optional.empty())
            ::bind);
  }

  private static Optional<List<Node>> named(List<Query.Item> items, String name) {
    return items.stream()
        .filter(item -> item.name().equalsIgnoreCase(name))
        .findFirst()
        .map(Query.Item::value);
  }
}
