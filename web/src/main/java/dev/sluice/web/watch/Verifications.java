package dev.sluice.web.watch;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Databases;
import dev.sluice.web.api.Query;
import dev.sluice.web.api.Tables;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Each table's latest run of verify. A table has one at a time. */
public final class Verifications implements AutoCloseable {
  private final Databases databases;
  private final Tables tables;
  private final Map<String, VerifyJob> jobs = new HashMap<>();

  public Verifications(Databases databases, Tables tables) {
    this.databases = databases;
    this.tables = tables;
  }

  public void start(Context context) throws InterruptedException {
    Query query = new Query(context, "repair", "wait");
    boolean wait = query.flag("wait");
    VerifyJob job = start(tables.of(context), query.flag("repair"));
    if (wait) {
      job.await();
    }
    Answers.json(context.status(wait ? HttpStatus.OK : HttpStatus.ACCEPTED), job.view());
  }

  public void latest(Context context) {
    answer(context, job(tables.of(context)));
  }

  public void cancel(Context context) throws InterruptedException {
    Optional<VerifyJob> job = job(tables.of(context));
    if (job.isPresent()) {
      job.get().cancel();
      job.get().await();
    }
    answer(context, job);
  }

  @Override
  public synchronized void close() {
    jobs.values().forEach(VerifyJob::cancel);
  }

  private synchronized VerifyJob start(TableEntry entry, boolean repair) {
    if (job(entry).filter(VerifyJob::isRunning).isPresent()) {
      throw new ApiError(
          HttpStatus.CONFLICT,
          entry.name() + " is already being verified.",
          "GET this path to follow that run, or DELETE it to end it.");
    }
    VerifyJob job = VerifyJob.start(databases, entry, repair);
    jobs.put(entry.name(), job);
    return job;
  }

  private synchronized Optional<VerifyJob> job(TableEntry entry) {
    return Optional.ofNullable(jobs.get(entry.name()));
  }

  private static void answer(Context context, Optional<VerifyJob> job) {
    Answers.json(context, job.map(VerifyJob::view).orElse(VerifyJob.View.NONE));
  }
}
