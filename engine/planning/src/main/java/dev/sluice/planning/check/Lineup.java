package dev.sluice.planning.check;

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
import java.util.Optional;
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

  /** The applied edition when this process first looked, or last held the lease. */
  private @Nullable String seenApplied;

  private boolean stoodBy;

  /** The applied file, from when this bridge has the lease until it has resolved the names. */
  private @Nullable Pipeline claimed;

  /** Takes a pipeline that {@link TableNames#resolve} has resolved. */
  public Lineup(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  @Override
  public Pipeline get() {
    return pipeline;
  }

  /** Notes that another bridge has the lease. */
  public synchronized void standBy() {
    stoodBy = true;
  }

  /**
   * Whether this bridge may run: its entries are not outdated, or its file has the applied ones.
   * Outdated rules may hide less.
   */
  public synchronized boolean mayRun(Store store) {
    return !isOutdated(store) || appliedFile(store).isPresent();
  }

  /** For a bridge that has just got the lease. Returns false if it may not run after all. */
  public synchronized boolean claim(Store store) {
    Optional<Pipeline> next = isOutdated(store) ? appliedFile(store) : Optional.of(chosen());
    next.ifPresent(
        file -> {
          claimed = file.equals(pipeline) ? null : file;
          stoodBy = false;
          noteRunning(file, store);
        });
    return next.isPresent();
  }

  /** Follows the file if another bridge has applied it meanwhile. */
  public synchronized Pipeline takeOver(Servers servers) {
    if (claimed != null) {
      pipeline = TableNames.resolve(pipeline.withRulesOf(claimed), servers);
      claimed = null;
    }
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
        applies.replace(pipeline.name(), Edition.of(pipeline).id());
        if (applies.answer(pipeline.name(), request.wanted(), "")) {
          LOG.info("Applying {}.", pipeline.file());
          seenApplied = request.wanted();
          adopt(next, servers);
        }
      } catch (Refusal e) {
        applies.answer(pipeline.name(), request.wanted(), String.valueOf(e.getMessage()));
      }
    } else if (!version.equals(fileVersion)) {
      followStreams(servers);
      noteRunning(pipeline, servers.store());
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

  private Pipeline chosen() {
    return claimed == null ? pipeline : claimed;
  }

  /**
   * A start with no other bridge about may bring any entries, and so may a standby that is started
   * with new ones.
   */
  private boolean isOutdated(Store store) {
    String applied = applied(store);
    String own = Edition.of(chosen()).id();
    seenApplied = seenApplied == null ? applied : seenApplied;
    boolean changed = !applied.equals(seenApplied);
    if (applied.isEmpty() || applied.equals(own)) {
      return false;
    }
    return request(store).filter(row -> row.replaced().contains(own)).isPresent()
        ? stoodBy || changed
        : stoodBy && changed;
  }

  private Optional<Pipeline> appliedFile(Store store) {
    PipelineFile.Reading reading = PipelineFile.read(pipeline.file());
    return Optional.ofNullable(reading.pipeline())
        .filter(
            file -> reading.problems().isEmpty() && Edition.of(file).id().equals(applied(store)));
  }

  private void noteRunning(Pipeline running, Store store) {
    store.applies().ifPresent(applies -> applies.run(pipeline.name(), Edition.of(running).id()));
    seenApplied = applied(store);
  }

  private Optional<Applies.Row> request(Store store) {
    return store.applies().map(applies -> applies.of(pipeline.name()));
  }

  private String applied(Store store) {
    return request(store).map(Applies.Row::applied).orElse("");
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
