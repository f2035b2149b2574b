package dev.sluice.planning.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Applies;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.file.PipelineFile;
import dev.sluice.planning.source.TableNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running pipeline's entries. They change as tables come and go, as the file's streams are
 * deployed and undeployed, and when the file is applied. The limits on scans follow the file too.
 * Thread-safe.
 */
public final class Lineup implements Supplier<Pipeline> {
  private static final Logger LOG = LoggerFactory.getLogger(Lineup.class);

  /**
   * Columns and targets matter too, but change the entries less often than the source's tables do.
   */
  private static final Duration RESOLVE_EVERY = Duration.ofSeconds(30);

  private volatile Pipeline pipeline;
  private Set<TableName> sourceTables = Set.of();
  private Instant resolveBy = Instant.MIN;
  private String fileVersion = "";

  /** The file's version, and the last applied edition, when this process first looked. */
  private @Nullable Start start;

  private record Start(String fileVersion, String applied) {}

  /** Takes a pipeline that {@link TableNames#resolve} has resolved. */
  public Lineup(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  @Override
  public Pipeline get() {
    return pipeline;
  }

  /** Notes what has been applied so far, before this process may have to stand by. */
  public synchronized void begin(Store store) {
    if (start == null) {
      start = new Start(PipelineFile.version(pipeline.file()), applied(store));
    }
  }

  /**
   * For a bridge that takes over: follows the file if another bridge has applied it meanwhile.
   *
   * @throws Refusal if its own file is still the old one, whose rules may hide less
   */
  public synchronized Pipeline takeOver(Servers servers) {
    Start first = requireNonNull(start);
    String applied = applied(servers.store());
    if (!applied.equals(first.applied) && !applied.equals(Edition.of(pipeline).id())) {
      if (first.fileVersion.equals(PipelineFile.version(pipeline.file()))) {
        throw new Refusal(
            "Rules were applied while this bridge stood by, and "
                + pipeline.file()
                + " does not have them.",
            "Copy the applied file there.");
      }
      pipeline =
          TableNames.resolve(
              pipeline.withRulesOf(PipelineFile.read(pipeline.file()).orRefuse()), servers);
    }
    start = new Start(PipelineFile.version(pipeline.file()), applied);
    TableNames.enrol(pipeline, servers);
    return pipeline;
  }

  /** Answers a request to apply the file, if there is one, and follows the file's streams. */
  public synchronized Pipeline followFile(Servers servers) {
    Applies applies = servers.store().applies().orElseThrow();
    Applies.Row request = applies.of(pipeline.name());
    String version = PipelineFile.version(pipeline.file());
    if (request != null && request.answer() == null) {
      try {
        Pipeline next = applying(request.wanted(), servers);
        if (applies.answer(pipeline.name(), request.wanted(), "")) {
          LOG.info("Applying {}.", pipeline.file());
          start = new Start(version, request.wanted());
          adopt(next, servers);
        }
      } catch (Refusal e) {
        applies.answer(pipeline.name(), request.wanted(), String.valueOf(e.getMessage()));
      }
    } else if (!version.equals(fileVersion)) {
      followStreams(servers);
      fileVersion = version;
    }
    return pipeline;
  }

  /**
   * Looks for tables that have come or gone, if any entry has a pattern, and for changed views of
   * the source.
   */
  public synchronized Pipeline followTables(Servers servers) {
    if (pipeline.written().stream().anyMatch(entry -> TablePattern.isPattern(entry.from()))
        || (!pipeline.views().isEmpty() && Instant.now().isAfter(resolveBy))) {
      Set<TableName> now = Set.copyOf(new Catalog(servers.source()).tables());
      if (!now.equals(sourceTables) || Instant.now().isAfter(resolveBy)) {
        adopt(TableNames.resolve(pipeline, servers), servers);
        sourceTables = now;
        resolveBy = Instant.now().plus(RESOLVE_EVERY);
      }
    }
    return pipeline;
  }

  private void adopt(Pipeline next, Servers servers) {
    if (!next.tables().equals(pipeline.tables()) || !next.written().equals(pipeline.written())) {
      TableNames.enrol(next, servers);
    }
    pipeline = next;
  }

  private String applied(Store store) {
    return store
        .applies()
        .map(applies -> applies.of(pipeline.name()))
        .map(Applies.Row::applied)
        .orElse("");
  }

  private Pipeline applying(String edition, Servers servers) {
    Pipeline written = PipelineFile.read(pipeline.file()).orRefuse();
    if (!Edition.of(written).id().equals(edition)) {
      throw new Refusal(
          "The running pipeline reads "
              + pipeline.file()
              + ", which has other entries, or it has another mask-key in its environment.",
          "Put the change in that file. A new value of a variable needs a restart.");
    }
    return inspected(pipeline.withRulesOf(written).withScans(written.scans()), servers);
  }

  /** Resolves the next pipeline, and refuses it as a start would. */
  private Pipeline inspected(Pipeline written, Servers servers) {
    Pipeline next = TableNames.resolve(written, servers);
    Set<List<Object>> running =
        pipeline.tables().stream().map(TableEntry::meaning).collect(toSet());
    List<Problem> refusals =
        Inspection.of(
                next,
                entry -> Inspection.isListed(entry) && !running.contains(entry.meaning()),
                servers)
            .refusals();
    if (!refusals.isEmpty()) {
      throw new Refusal(refusals);
    }
    return next;
  }

  /** An entry that runs keeps its rules: a half-made edit must not rewrite a table. */
  private void followStreams(Servers servers) {
    PipelineFile.Reading reading = PipelineFile.read(pipeline.file());
    Pipeline file = reading.pipeline();
    if (file == null || !reading.problems().isEmpty()) {
      LOG.debug("The file has problems, so its streams stay as they are");
      return;
    }
    List<TableEntry> kept =
        pipeline.written().stream()
            .filter(
                entry ->
                    isAmong(entry, file.written())
                        || (entry.stream() == null && !isAmong(entry, file.undeployed())))
            .toList();
    List<TableEntry> added =
        file.written().stream()
            .filter(entry -> entry.stream() != null && !isAmong(entry, kept))
            .toList();
    // A pattern would take over the table of an entry that has left the file, without its rules.
    boolean uncovers = kept.stream().anyMatch(TableEntry::isPattern);
    List<TableEntry> resting =
        Stream.concat(
                file.undeployed().stream(),
                Stream.concat(pipeline.written().stream(), pipeline.undeployed().stream())
                    .filter(
                        entry ->
                            uncovers
                                && !isAmong(entry, kept)
                                && !isAmong(entry, added)
                                && !isAmong(entry, file.undeployed())))
            .toList();
    Pipeline base =
        (pipeline.maskKey() == null ? pipeline.withRulesOf(file) : pipeline)
            .withScans(file.scans());
    Pipeline next = TableNames.resolve(base.withEntries(kept, resting), servers);
    try {
      next =
          added.isEmpty()
              ? next
              : inspected(
                  base.withEntries(Stream.concat(kept.stream(), added.stream()).toList(), resting),
                  servers);
    } catch (Refusal e) {
      e.problems()
          .forEach(problem -> LOG.warn("Not deployed: {}", problem.in(file.file().toString())));
    }
    adopt(next, servers);
    Edition.of(file)
        .describeAgainst(Edition.of(next))
        .ifPresent(difference -> LOG.warn("{}", difference));
  }

  private static boolean isAmong(TableEntry entry, List<TableEntry> entries) {
    return entries.stream()
        .anyMatch(
            other ->
                other.to().equalsIgnoreCase(entry.to())
                    && (!entry.isPattern() || other.from().equals(entry.from())));
  }
}
