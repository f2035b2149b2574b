package dev.sluice.views.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.Session;
import dev.sluice.database.store.Counts;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.database.write.Capture;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.dialect.ViewServer;
import dev.sluice.views.program.Program;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes one build of a view. Each transaction locks the view's row, runs each step whose queue has
 * rows, and deletes what it took, so any number of writers may try, and any may die.
 */
public final class ViewWriter {
  private static final int MOST_ROWS = 20_000;

  private static final int GROUPED_CHUNKS = 25;
  private static final int CAREFUL_TURNS = 50;

  /** What a turn has found. */
  public enum Turn {
    WROTE,
    IDLE,
    /** The view has another build now, or none. */
    REPLACED
  }

  private final Store store;
  private final Session session;
  private final ViewServer server;
  private final Views views;
  private final Build build;
  private final List<Program.Step> steps;
  private final Parking parking;
  private final int chunk;
  private final int chunks;
  private final @Nullable Relay relay;

  /** How many rows each step takes. It halves while the SELECT fails, to find the row at fault. */
  private final int[] limits;

  private final Map<Integer, DatabaseException> culprits = new HashMap<>();
  private TableName written;
  private boolean built;
  private int evaluating = -1;

  /** For how many more transactions each step takes one chunk, since a row has failed. */
  private int careful;

  /**
   * Takes a store of its own, whose session it sets up, and a relay if the program feeds a sink.
   */
  public ViewWriter(Store store, Build build, @Nullable Relay relay) {
    this(store, build, relay, relay == null ? MOST_ROWS : MOST_ROWS / 10, GROUPED_CHUNKS);
  }

  /**
   * Takes the most rows that a step handles at once, and how many such chunks of a backlog one
   * transaction takes if the view has totals. The more it takes, the fewer times each group is
   * written.
   */
  public ViewWriter(Store store, Build build, @Nullable Relay relay, int chunk, int groupedChunks) {
    this.relay = relay;
    this.store = store;
    // A writer that is paused or cut off must not hold the view against its successor.
    this.session = store.session().waitingForLocks(1);
    session.endingWhenSilent(60);
    this.server = ViewDialect.of(session).server(session);
    server.forWriting();
    if (relay == null) {
      server.rowByRow();
    }
    this.views = store.views().orElseThrow();
    this.build = build;
    this.steps = build.program().steps();
    this.parking = new Parking(store, build);
    this.chunk = chunk;
    this.chunks = steps.stream().anyMatch(Program.Step::whole) ? groupedChunks : 1;
    this.limits = steps.stream().mapToInt(step -> chunk).toArray();
    this.written =
        new Catalog(session).table(build.successor()).isPresent()
            ? build.successor()
            : build.target();
  }

  /** Runs one transaction, if there is anything to do. */
  public Turn turn() {
    if ((built && !parking.isDue() && build.isDrained(session))
        || (relay != null && !relay.isReady())) {
      return Turn.IDLE;
    }
    session.execute("BEGIN");
    try {
      Views.Row row = views.lock(build.row().target());
      boolean replaced = row == null || !row.runs() || !row.build().equals(build.row().build());
      if (row == null || replaced || row.paused()) {
        session.execute("ROLLBACK");
        return replaced ? Turn.REPLACED : Turn.IDLE;
      }
      built = row.built();
      boolean complete =
          runSteps()
              && !parking.tend()
              && !built
              && !new Sweep(store, build, Math.max(1, chunks * chunk - 1)).next(row);
      if (row.error() != null) {
        views.noteError(row, null);
      }
      session.execute("COMMIT");
      Arrays.setAll(limits, i -> Math.min(chunk, 2 * limits[i]));
      careful = Math.max(0, careful - 1);
      if (complete) {
        finish();
      }
    } catch (DatabaseException e) {
      session.execute("ROLLBACK");
      if (e.lockedOut() || e.state().startsWith("40")) {
        return Turn.IDLE;
      }
      if (evaluating < 0 || !server.blamesValue(e)) {
        throw e;
      }
      if (limits[evaluating] == 1 && careful > 0) {
        culprits.put(evaluating, e);
      }
      careful = CAREFUL_TURNS;
      limits[evaluating] = Math.max(1, limits[evaluating] / 2);
    } finally {
      evaluating = -1;
    }
    return Turn.WROTE;
  }

  /** Returns whether they have taken all that was waiting. */
  private boolean runSteps() {
    Capture above =
        written.equals(build.target()) ? Capture.of(store, written) : Capture.none(store);
    session.execute(session.dialect().newQueueTag());
    boolean drained = true;
    List<Long> waiting = build.queuedAt(session);
    for (int i = 0; i < steps.size(); i++) {
      if (waiting.get(i) > 0) {

        int left = careful > 0 ? 1 : chunks;
        boolean emptied = false;
        while (!emptied && left-- > 0) {
          emptied = run(i, above);
        }
        drained &= emptied;
        waiting = i + 1 < steps.size() ? build.queuedAt(session) : waiting;
      }
    }
    return drained;
  }

  private boolean run(int index, Capture above) {
    Program.Step step = steps.get(index);
    String queue = build.sql(step.queue());
    Taken taken = step.whole() ? Taken.ALL : Taken.from(session, queue, limits[index]);
    UnaryOperator<String> sql =
        template ->
            build
                .sql(template)
                .replace(Program.TAKEN, taken.condition())
                .replace(Program.TARGET, session.name(written));
    IntToLongFunction capture =
        sign -> {
          if (step.last()) {
            above.queue(sign, sql.apply(step.rows()));
          }
          return step.captures().stream()
              .mapToLong(each -> session.write(sql.apply(each + sign + step.rows())))
              .sum();
        };
    if (taken.retracts()) {
      taken.cancel(session, queue);
    }
    if (relay != null) {
      relay.send(" FROM " + queue + " WHERE " + taken.condition());
      session.execute("DELETE FROM " + queue + " WHERE " + taken.condition());
      return !taken.full();
    }
    DatabaseException culprit = culprits.remove(index);
    long old = capture.applyAsLong(-1);
    // A capture that has found no old row spares the search for rows to delete.
    if (step.whole() || step.last() || step.captures().isEmpty() || old > 0) {
      session.executeWithoutTimeout(sql.apply(step.statements().get(0)));
    }
    if (culprit != null) {
      parking.park(step, taken, culprit);
    } else {
      evaluating = step.whole() ? -1 : index;
      long rows =
          step.statements().stream()
              .skip(1)
              .mapToLong(statement -> session.write(sql.apply(statement)))
              .sum();
      evaluating = -1;
      if (step.last()) {
        store
            .counts()
            .add(Counts.NO_LANE, List.of(new Counts.Row(build.row().target(), Counts.KEPT, rows)));
      }
      var unused = capture.applyAsLong(1);
      session.executeWithoutTimeout("DELETE FROM " + queue + " WHERE " + taken.condition());
    }
    return !taken.full();
  }

  private void finish() {
    TableName spare = build.own(Program.OWN + "old");
    if (!written.equals(build.target())) {
      // The views above may have been built on the old table while this one was paused.
      store.readers().removeTouchedBy(build.target(), "RENAME");
      server.replace(build.target(), written, spare, requireNonNull(build.program().target()));
      written = build.target();
      store.readers().removeTouchedBy(written, "RENAME");
    }
    session.executeWithoutTimeout("DROP TABLE IF EXISTS " + session.name(spare));
    views.finish(build.row());
    built = true;
  }

  /** A writer's fault as people are told of it. The server's text about a value quotes it. */
  public static String describe(RuntimeException fault) {
    if (fault instanceof DatabaseException e) {
      return "It cannot be written: "
          + (e.missingOrDenied() || Fault.isPassing(e) ? e.getMessage() : "error " + e.id())
          + ". It is tried again, and its changes wait.";
    }
    return String.valueOf(fault.getMessage());
  }
}
