package dev.sluice.file;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.AuditSchedule;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.pipeline.ScanLimits;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.store.Stores;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline file, and reports all of its problems at once. */
public final class PipelineFile {
  static final List<String> KEYS =
      Stream.of(
              Stream.of("name", "data-dir", "source", "target", "kafka", "canal"),
              Stores.all().stream().flatMap(type -> type.fileKeys().stream()),
              Stream.of(
                  "lanes",
                  "workers",
                  "retention",
                  "harmless-tables",
                  "scans",
                  "audit",
                  "http",
                  "mask-key",
                  "tables"))
          .flatMap(keys -> keys)
          .toList();
  static final List<String> RETENTION_KEYS = List.of("time", "size");
  static final List<String> AUDIT_KEYS = List.of("rows-per-second", "first-after", "every");

  private static final String ACCOUNT_EXAMPLE =
      "{url: \"jdbc:mysql://127.0.0.1:3306\", user: sluice, password: \"${PASSWORD}\"}";

  /**
   * What a file says.
   *
   * @param pipeline present whenever source and target are usable, so that the servers can be
   *     checked too. It leaves out what could not be read, and must not run while there are
   *     problems.
   * @param problems in the order of their lines
   */
  public record Reading(@Nullable Pipeline pipeline, List<Problem> problems) {
    /** The pipeline of a file that has no problems. */
    public Pipeline orRefuse() {
      if (pipeline == null || !problems.isEmpty()) {
        throw new Refusal(problems);
      }
      return pipeline;
    }
  }

  private final Path path;
  private final Variables variables;

  private PipelineFile(Path path, Variables variables) {
    this.path = path;
    this.variables = variables;
  }

  public static Reading read(Path file) {
    return read(file, new Variables(System.getenv(), true));
  }

  /** Reads a file whose variables are resolved by another process, and need not be set here. */
  public static Reading readUnresolved(Path file) {
    return read(file, new Variables(System.getenv(), false));
  }

  /** Changes whenever the file is saved. */
  public static String version(Path file) {
    return file.toFile().lastModified() + " " + file.toFile().length();
  }

  static Reading read(Path file, Variables variables) {
    try {
      Source source = Source.read(file);
      Problems problems = new Problems();
      Value root = new Value("The file", 1, Document.compose(source), source, variables, problems);
      Optional<Pipeline> pipeline =
          Section.of(root, "", KEYS)
              .flatMap(new PipelineFile(file.toAbsolutePath(), variables)::pipeline);
      return new Reading(pipeline.orElse(null), problems.byLine());
    } catch (Refusal unreadable) {
      return new Reading(null, unreadable.problems());
    }
  }

  private Optional<Pipeline> pipeline(Section file) {
    ServerSections servers = new ServerSections(variables);
    String name = file.required("name", "users").flatMap(PipelineFile::name).orElse("unnamed");
    Path dataDir = file.optional("data-dir").flatMap(this::folder).orElse(Path.of("data", name));
    Optional<Account> source = file.required("source", ACCOUNT_EXAMPLE).flatMap(servers::source);
    Optional<Account> target = file.required("target", ACCOUNT_EXAMPLE).flatMap(servers::target);
    KafkaAccess kafka = file.optional("kafka").flatMap(servers::kafka).orElse(null);
    CanalAccess canal =
        file.optional("canal").flatMap(value -> servers.canal(value, kafka)).orElse(null);
    int lanes = file.optional("lanes").flatMap(value -> value.number(1, 64)).orElse(2);
    int workers = file.optional("workers").flatMap(value -> value.number(1, 64)).orElse(1);
    Retention retention =
        file.optional("retention").flatMap(PipelineFile::retention).orElse(Retention.DEFAULT);
    List<TablePattern> harmless =
        file.optional("harmless-tables").map(PipelineFile::patterns).orElse(List.of());
    ScanLimits scans =
        file.optional("scans")
            .flatMap(value -> ScanSection.read(value, source.orElse(null)))
            .orElse(ScanLimits.DEFAULT);
    AuditSchedule audit = audit(file).orElse(null);
    HttpAccess http =
        file.optional("http")
            .map(new HttpSection(variables)::read)
            .orElse(Optional.of(HttpAccess.DEFAULT))
            .orElse(null);
    TableApis apis = new TableApis(servers, source.orElse(null));
    Destinations destinations = new Destinations(name, file);
    List<TableEntries.Listed> tables =
        file.required("tables", "[{from: raw.t_user, to: clean.t_user}]")
            .map(value -> TableEntries.read(value, apis, destinations))
            .orElse(List.of());
    MaskKey maskKey =
        file.optional("mask-key").flatMap(variables::setting).map(MaskKey::new).orElse(null);
    List<TableEntry> deployed =
        tables.stream()
            .filter(TableEntries.Listed::deployed)
            .map(TableEntries.Listed::entry)
            .toList();
    if (source.isEmpty() || target.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Pipeline(
            path,
            name,
            dataDir.toAbsolutePath().normalize(),
            source.get(),
            target.get(),
            kafka,
            canal,
            lanes,
            workers,
            retention,
            harmless,
            scans,
            audit,
            http,
            maskKey,
            deployed,
            tables.stream()
                .filter(listed -> !listed.deployed())
                .map(TableEntries.Listed::entry)
                .toList(),
            deployed,
            List.of(),
            List.of()));
  }

  private static Optional<String> name(Value value) {
    return value
        .text()
        .flatMap(
            name ->
                name.matches("[A-Za-z0-9_-]{1,48}")
                    ? Optional.of(name)
                    : value.refuse(
                        "name cannot be part of a Kafka topic's name.",
                        "Use at most 48 of A to Z, a to z, digits, _ and -."));
  }

  private Optional<Path> folder(Value value) {
    try {
      return variables
          .setting(value)
          .flatMap(variables::resolve)
          .flatMap(
              path -> {
                if (path.isBlank() || path.equals("~")) {
                  return value.refuse("data-dir names no folder.", "Give a path, or remove it.");
                }
                return Optional.of(
                    path.startsWith("~/")
                        ? Path.of(System.getProperty("user.home"), path.substring(2))
                        : Path.of(path));
              });
    } catch (InvalidPathException e) {
      return value.refuse("data-dir is not a path on this system.", "Choose another.");
    }
  }

  private static Optional<Retention> retention(Value value) {
    Retention usual = Retention.DEFAULT;
    return Section.of(value, "retention.", RETENTION_KEYS)
        .map(
            section ->
                new Retention(
                    section.optional("time").flatMap(Value::duration).orElse(usual.time()),
                    section.optional("size").flatMap(Value::size).orElse(usual.bytes())));
  }

  private static List<TablePattern> patterns(Value list) {
    return list.items("A name of " + list.name()).stream()
        .flatMap(item -> item.text().flatMap(text -> TableEntries.table(item, text)).stream())
        .map(TablePattern::new)
        .toList();
  }

  /** Empty where the audit is off. */
  private static Optional<AuditSchedule> audit(Section file) {
    AuditSchedule usual = AuditSchedule.DEFAULT;
    Optional<Value> audit = file.optional("audit");
    if (audit.isEmpty()) {
      return Optional.of(usual);
    }
    if (!audit.get().isMap()) {
      return audit.get().flag().filter(on -> on).map(on -> usual);
    }
    return Section.of(audit.get(), "audit.", AUDIT_KEYS)
        .map(
            section ->
                new AuditSchedule(
                    section
                        .optional("rows-per-second")
                        .flatMap(value -> value.number(1, 100_000_000))
                        .orElse(usual.rowsPerSecond()),
                    section
                        .optional("first-after")
                        .flatMap(Value::duration)
                        .orElse(usual.firstAfter()),
                    section.optional("every").flatMap(Value::duration).orElse(usual.every())));
  }
}
