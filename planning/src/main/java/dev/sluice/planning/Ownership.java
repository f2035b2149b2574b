package dev.sluice.planning;

import dev.sluice.core.pipeline.Problem;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a pipeline off targets that are someone else's, unless an entry adopts them. */
record Ownership(String pipeline, Store store) {
  private static final String REMEDY =
      "Choose another target, or set adopt: true to let Sluice overwrite and delete its rows.";

  /** Marks a created table as ours if the sluice database is lost. A copy has another name. */
  String comment(TableName table) {
    return "Written by the Sluice pipeline "
        + pipeline
        + " ("
        + Integer.toHexString(table.toString().hashCode())
        + ")";
  }

  /** Before a start: the target must be ours, missing or empty. */
  Optional<Problem> check(TableEntry entry) {
    Session session = store.session();
    if (isFree(entry) || !Grants.allow(session, "SELECT * FROM " + entry.to().sql())) {
      return Optional.empty();
    }
    boolean foreignRows =
        owner(entry).isEmpty()
            && !TableReader.isEmpty(session, entry.to())
            && !new Catalog(session).comment(entry.to()).equals(comment(entry.to()));
    return foreignRows
        ? Optional.of(problem(entry, " already holds rows that Sluice did not write."))
        : otherPipeline(entry);
  }

  /** Records the target as ours, unless another pipeline has taken it since the start. */
  void claim(TableEntry entry) {
    Optional<Problem> taken = otherPipeline(entry);
    if (taken.isPresent() && !isFree(entry)) {
      throw new Refusal(List.of(taken.get()));
    }
    Stream.of(entry.to().toString(), entry.name())
        .distinct()
        .forEach(name -> store.targets().claim(name, pipeline));
  }

  private boolean isFree(TableEntry entry) {
    return entry.adopt() || new Catalog(store.session()).table(entry.to()).isEmpty();
  }

  private Optional<Problem> otherPipeline(TableEntry entry) {
    return owner(entry)
        .filter(owner -> !owner.equals(pipeline))
        .map(owner -> problem(entry, " belongs to the pipeline " + owner + "."));
  }

  private Optional<String> owner(TableEntry entry) {
    return store.hasSchema()
        ? Optional.ofNullable(store.targets().owner(entry.to().toString()))
        : Optional.empty();
  }

  private static Problem problem(TableEntry entry, String what) {
    return new Problem(entry.lineOf("to"), entry.to() + what, REMEDY);
  }
}
