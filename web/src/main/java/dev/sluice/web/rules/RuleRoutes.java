package dev.sluice.web.rules;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableApi;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.Bodies;
import dev.sluice.web.api.Bookkeeping;
import dev.sluice.web.api.Databases;
import dev.sluice.web.api.Tables;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that run, and the preview of others. Neither changes anything. */
public record RuleRoutes(Databases databases, Tables tables) {
  private static final int MOST_KIBIBYTES = 64;

  /** Drafts take turns, since each may use the memory that one row's rules are allowed. */
  private static final Lock TRYING = new ReentrantLock();

  /**
   * An entry of the pipeline file, without its accounts.
   *
   * @param source the source table
   * @param target the name that paths and the status know it by
   * @param destination its {@code to}
   * @param stream its name as a stream
   * @param deployed whether it is to run
   * @param rules as written
   * @param api its name under {@code /api/}
   * @param takesPosts whether rows may be posted there
   */
  public record Described(
      String source,
      String target,
      String destination,
      @Nullable String stream,
      boolean deployed,
      RuleSet rules,
      @Nullable String api,
      boolean takesPosts) {}

  public void list(Context context) {
    Pipeline pipeline = databases.pipeline();
    Answers.json(
        context,
        Stream.concat(
                pipeline.tables().stream().map(entry -> describe(entry, true)),
                pipeline.undeployed().stream().map(entry -> describe(entry, false)))
            .toList());
  }

  public void preview(Context context) throws IOException, InterruptedException {
    Draft draft =
        new Draft(tables.of(context), DraftBody.read(Bodies.read(context, MOST_KIBIBYTES)));
    TRYING.lockInterruptibly();
    try {
      Answers.json(
          context, databases.onBoth(servers -> draft.tryOn(databases.pipeline(), servers)));
    } finally {
      TRYING.unlock();
    }
  }

  private static Described describe(TableEntry entry, boolean deployed) {
    TableApi api = entry.api();
    return new Described(
        entry.source(),
        entry.name(),
        entry.destination(),
        entry.stream(),
        deployed,
        new Bookkeeping(entry).writtenRules(),
        api == null ? null : api.name(),
        api != null && api.inserter() != null);
  }
}
