package dev.sluice.views.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.views.bind.Equality;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.bind.Ref;
import dev.sluice.views.bind.Source;
import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Keeps a table of joined rows: those of a changed anchor are deleted, and computed again. */
final class JoinStage {
  private static final Field BRANCH = new Field("_sluice_branch", "smallint", null, false, true);

  /** The stage's column for a column of an anchor's key. */
  private record Slot(Branch branch, Ref ref) {}

  private final Workspace space;
  private final List<Branch> branches;
  private final List<Field> fields = new ArrayList<>();
  private final Map<Slot, Field> slots = new LinkedHashMap<>();

  private JoinStage(Workspace space, List<Branch> branches) {
    this.space = space;
    this.branches = branches;
  }

  /** Takes several branches for a UNION ALL, and the names of the columns. */
  static Stage of(Workspace space, List<Branch> branches, List<String> names, Purpose purpose) {
    return new JoinStage(space, branches).build(names, purpose);
  }

  private Stage build(List<String> names, Purpose purpose) {
    boolean union = branches.size() > 1;
    String select = branches.stream().map(Branch::sql).collect(joining(" UNION ALL "));
    List<Field> types = space.type(union ? "SELECT * FROM (" + select + ") u" : select);
    for (int i = 0; i < names.size(); i++) {
      int item = i;
      Field type = types.get(i);
      // MySQL types YEAR(date) as a YEAR, which cannot hold every year.
      if (type.typed("year")
          && !branches.stream().allMatch(branch -> branch.column(item).isPresent())) {
        type = new Field("", "smallint unsigned", null, true, false);
      }
      fields.add(
          type.as(
              names.get(i), !branches.stream().allMatch(branch -> branch.neverNull(item)), false));
    }
    for (Branch branch : branches) {
      branch
          .links()
          .anchors()
          .forEach(anchor -> anchor.key().forEach(ref -> addSlot(branch, ref, purpose)));
    }
    boolean keyed = !union && !branches.get(0).links().fansOut();
    if (union) {
      fields.add(BRANCH);
    }
    if (purpose.numbered()) {
      fields.add(Field.ID);
    }
    Stage stage =
        space.stage(
            purpose, List.copyOf(fields), keyed ? List.copyOf(slots.values()) : List.of(Field.ID));
    branches.forEach(branch -> addSteps(stage, branch));
    return stage;
  }

  private void addSlot(Branch branch, Ref ref, Purpose purpose) {
    boolean union = branches.size() > 1;
    OptionalInt shown =
        IntStream.range(0, union ? 0 : branch.block().items().size())
            .filter(i -> branch.column(i).equals(Optional.of(ref)))
            .findFirst();
    if (shown.isEmpty()) {
      Field field = ref.field();
      fields.add(
          field.as(
              "_sluice_key" + slots.size(),
              union || field.nullable() || (purpose.target() && !field.holdsExactNumbers()),
              true));
    }
    slots.put(new Slot(branch, ref), fields.get(shown.orElse(fields.size() - 1)));
  }

  private void addSteps(Stage stage, Branch branch) {
    Links links = branch.links();
    Map<Source, Queue> queues = new HashMap<>();
    links
        .anchors()
        .forEach(
            anchor ->
                queues.put(
                    anchor,
                    space.queue(
                        anchor,
                        anchor.relation().key(),
                        branch.followsGroups() ? Queue.Kind.GROUPS : Queue.Kind.VERSIONS)));
    links
        .parents()
        .forEach(
            (source, link) ->
                queues.put(
                    source,
                    space.queue(
                        source,
                        link.stream().map(each -> each.own().field()).distinct().toList(),
                        Queue.Kind.VERSIONS)));
    for (Source child : Lists.reverse(List.copyOf(links.parents().keySet()))) {
      List<Equality> link = requireNonNull(links.parents().get(child));
      Source parent = link.get(0).other().source();
      Queue queue = requireNonNull(queues.get(child));
      space.index(child.relation(), queue.columns());
      space.index(parent.relation(), link.stream().map(each -> each.other().field()).toList());
      String found =
          queue.takenExactly()
              + join(
                  false,
                  parent,
                  link.stream()
                      .map(each -> each.reversed().sql("q." + queue.column(each.own().field())))
                      .collect(joining(" AND ")));
      stage.step(queue, false, "", () -> List.of(requireNonNull(queues.get(parent)).add(found)));
    }
    links
        .anchors()
        .forEach(anchor -> addRecomputing(stage, branch, requireNonNull(queues.get(anchor))));
    space.sweep(requireNonNull(queues.get(links.anchors().get(0))));
    if (links.subqueries().stream().anyMatch(GroupStage::picksText)) {
      space.loosen();
    }
  }

  private void addRecomputing(Stage stage, Branch branch, Queue queue) {
    Source anchor = queue.source();
    space.indexKey(anchor.relation());
    String rows =
        queue.taken()
            + stage.joinedTo(
                queue,
                anchor.key().stream()
                    .map(ref -> requireNonNull(slots.get(new Slot(branch, ref))))
                    .toList(),
                false)
            + (branches.size() > 1
                ? " AND s." + BRANCH.name() + " = " + branches.indexOf(branch)
                : "");
    Map<Field, String> values = new LinkedHashMap<>();
    for (Query.Item item : branch.block().items()) {
      values.put(fields.get(values.size()), Printer.MARKED.print(item.value()));
    }
    slots.forEach(
        (slot, field) -> {
          if (slot.branch.equals(branch)) {
            values.putIfAbsent(field, slot.ref.sql());
          }
        });
    if (branches.size() > 1) {
      values.put(BRANCH, String.valueOf(branches.indexOf(branch)));
    }
    StringBuilder insert =
        new StringBuilder(stage.insert(values.keySet()))
            .append(String.join(", ", values.values()))
            .append(
                queue.taken() + join(false, anchor, queue.finds(anchor.alias(), queue.columns())));
    branch
        .links()
        .joinOrder(anchor)
        .forEach(
            (source, equalities) -> {
              space.index(
                  source.relation(), equalities.stream().map(each -> each.own().field()).toList());
              insert.append(join(false, source, Equality.sql(equalities)));
            });
    Links.Level level = branch.links().top();
    level
        .left()
        .forEach(source -> insert.append(join(true, source, Printer.MARKED.all(source.on()))));
    insert.append(" WHERE " + Printer.MARKED.all(level.conditions()));
    stage.step(queue, false, rows, () -> List.of(stage.delete(rows), insert.toString()));
  }

  private String join(boolean left, Source source, String on) {
    return space.dialect().join(left, Printer.MARKED.table(source), source.alias(), on);
  }
}
