package dev.sluice.views.bind;

import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Node;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One mention of a relation under a FROM. */
public final class Source {
  private final String alias;
  private final String name;
  private final Relation relation;
  private final boolean left;
  private final Set<Field> used = new LinkedHashSet<>();
  private final List<List<Node>> on = new ArrayList<>();

  /** Takes an alias that no other source of the view has, and the user's name for it. */
  public Source(String alias, String name, Relation relation, boolean left) {
    this.alias = alias;
    this.name = name;
    this.relation = relation;
    this.left = left;
  }

  public String alias() {
    return alias;
  }

  public String name() {
    return name;
  }

  public Relation relation() {
    return relation;
  }

  public boolean left() {
    return left;
  }

  /** The conjuncts of its ON. */
  public List<List<Node>> on() {
    return on;
  }

  /** The columns that {@link #ref} has been asked for. */
  public Set<Field> used() {
    return used;
  }

  public Ref ref(Field field) {
    used.add(field);
    return new Ref(this, field);
  }

  public List<Ref> key() {
    return relation.key().stream().map(this::ref).toList();
  }

  Optional<Ref> find(String column) {
    return relation.shown().stream()
        .filter(field -> field.name().equalsIgnoreCase(column))
        .findFirst()
        .map(this::ref);
  }
}
