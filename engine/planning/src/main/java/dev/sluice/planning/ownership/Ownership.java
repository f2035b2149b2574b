package dev.sluice.planning.ownership;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.TargetStates;
import dev.sluice.store.Stores;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a pipeline off targets that are someone else's, unless an entry adopts them. */
public record Ownership(String pipeline, Store store) {
  private static final String MARK = "Written by the Sluice pipeline ";
  private static final String TABLE_REMEDY =
      "Choose another target, or set adopt: true to let Sluice overwrite and delete its rows.";
  private static final String SINK_REMEDY =
      "Choose another target, or remove the entry from that pipeline and set adopt: true here.";

  /**
   * The table comment that marks a created target as ours, even if the sluice database is lost. It
   * holds a hash of the table's name, so a copy of the table does not count.
   */
  public String comment(TableName table) {
    return MARK + pipeline + fingerprint(table);
  }

  /** Whether any pipeline created the table, as opposed to the user. */
  public static boolean isCreated(Catalog catalog, TableName table) {
    String comment = catalog.comment(table);
    return comment.startsWith(MARK) && comment.endsWith(fingerprint(table));
  }

  private static String fingerprint(TableName table) {
    return " (" + Integer.toHexString(table.toString().hashCode()) + ")";
  }

  /** Before a start: the target must be no other pipeline's, and hold no rows but ours. */
  public Optional<Problem> check(TableEntry entry) {
    if (isFree(entry) || !store.session().server().mayRead(entry.to())) {
      return Optional.empty();
    }
    return entry.sink() == null && holdsForeignRows(entry.to())
        ? Optional.of(problem(entry, entry.to() + " already holds rows that Sluice did not write."))
        : otherPipeline(entry);
  }

  /**
   * A view's target is replaced whenever it is built anew, so it must not be the user's own table.
   */
  public Optional<Problem> checkView(TableEntry view) {
    Optional<Plan> table =
        store.hasSchema() && !view.isRelay() && !isFree(view)
            ? store.targetStates().plan(view.name())
            : Optional.empty();
    if (table
        .filter(plan -> plan.marksDeletes() || plan.source().name().database().equals("kafka"))
        .isPresent()) {
      return Optional.of(
          view.problem(
              "to",
              view.to()
                  + " holds marked rows or a topic's messages, which a view in its place would lose.",
              "Keep its entry, and give the view another target that reads it. Or set adopt: true to replace it."));
    }
    Catalog catalog = new Catalog(store.session());
    return isFree(view) || view.isRelay() || Ownership.isCreated(catalog, view.to())
        ? check(view)
        : Optional.of(
            view.problem(
                "to",
                view.to() + " exists, and Sluice did not create it.",
                "Choose another target, or set adopt: true to let Sluice replace the table."));
  }

  /** Records the target as ours, unless another pipeline has taken it since the start. */
  public void claim(TableEntry entry) {
    Optional<Problem> taken = otherPipeline(entry);
    if (taken.isPresent() && !isFree(entry)) {
      throw new Refusal(taken.get());
    }
    Stream.of(entry.to().toString(), entry.name())
        .distinct()
        .forEach(name -> store.targetStates().claim(name, pipeline));
  }

  /** A missing mirror does not prove a sink free, since each pipeline has its own mirror. */
  private boolean isFree(TableEntry entry) {
    return entry.adopt()
        || (entry.sink() == null && new Catalog(store.session()).table(entry.to()).isEmpty());
  }

  private boolean holdsForeignRows(TableName table) {
    return owner(table.toString()).isEmpty()
        && !TableReader.isEmpty(store.session(), table)
        && !new Catalog(store.session()).comment(table).equals(comment(table));
  }

  private Optional<Problem> otherPipeline(TableEntry entry) {
    for (String name : contestedNames(entry)) {
      String owner = owner(name).orElse(pipeline);
      if (!owner.equals(pipeline)) {
        return Optional.of(problem(entry, name + " belongs to the pipeline " + owner + "."));
      }
    }
    return Optional.empty();
  }

  /**
   * The names under which another pipeline could have claimed what this entry writes. A topic and
   * the log can be shared, but not an entry's name: its plan, offsets and rejects are kept under
   * that.
   */
  private List<String> contestedNames(TableEntry entry) {
    Sink sink = entry.sink();
    if (sink == null
        || !Stores.holdsRows(sink)
        || !store.hasSchema()
        || owner(entry.name()).isPresent()) {
      return List.of(entry.sink() == null ? entry.to().toString() : entry.name());
    }
    return store.targetStates().all().stream()
        .map(TargetStates.Row::target)
        .filter(name -> name.startsWith(entry.namePrefix()) && writesPlaceOf(name, sink))
        .toList();
  }

  private boolean writesPlaceOf(String name, Sink sink) {
    return store
        .targetStates()
        .plan(name)
        .map(Plan::sink)
        .filter(theirs -> Stores.of(theirs).place(theirs).equals(Stores.of(sink).place(sink)))
        .isPresent();
  }

  private Optional<String> owner(String name) {
    return store.hasSchema()
        ? Optional.ofNullable(store.targetStates().owner(name))
        : Optional.empty();
  }

  private static Problem problem(TableEntry entry, String cause) {
    return entry.problem("to", cause, entry.sink() == null ? TABLE_REMEDY : SINK_REMEDY);
  }
}
