package dev.sluice.cli.running;

import dev.sluice.bridge.FeedCheck;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.check.Inspection;
import dev.sluice.planning.source.TableNames;
import dev.sluice.web.rows.Inserters;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Every problem that the servers and Canal would have with a pipeline. It writes nothing.
 *
 * @param pipeline with its tables spelt as the servers spell them
 * @param inspection what the servers say
 * @param feed what Canal says
 * @param inserters the problems of the accounts that insert posted rows
 */
public record Preflight(
    Pipeline pipeline, Inspection inspection, FeedCheck feed, List<Problem> inserters) {
  public static Preflight of(Pipeline written) {
    return of(written, entry -> true);
  }

  /** The pipeline with its names resolved, if it may start. */
  public static Pipeline clear(Pipeline written) {
    Preflight preflight = of(written, Inspection::isListed);
    if (!preflight.refusals().isEmpty()) {
      throw new Refusal(preflight.refusals());
    }
    return preflight.pipeline;
  }

  private static Preflight of(Pipeline written, Predicate<TableEntry> planned) {
    try (Servers servers = Servers.connect(written)) {
      Pipeline pipeline = TableNames.resolve(written, servers);
      return new Preflight(
          pipeline,
          Inspection.of(pipeline, planned, servers),
          FeedCheck.of(pipeline, servers),
          Inserters.problems(pipeline));
    }
  }

  /** The problems that keep the pipeline from starting. */
  public List<Problem> refusals() {
    return Stream.of(inspection.refusals(), feed.problems(), inserters)
        .flatMap(List::stream)
        .toList();
  }
}
