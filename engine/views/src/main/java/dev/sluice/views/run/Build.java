package dev.sluice.views.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.database.store.Views;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Program;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A view's program, with the names of the tables that it has now. */
public record Build(Views.Row row, Program program) {
  /** The tag of the queued rows that the SELECT fails on. They are tried again now and then. */
  static final int PARKED = 0;

  /** Empty if it waits to be built anew. */
  public static Optional<Build> of(Views.Row row, Store store) {
    return Optional.ofNullable(store.views().orElseThrow().program(row))
        .filter(any -> row.runs())
        .map(json -> new Build(row, StoredJson.read(json, Program.class)));
  }

  /** A digest of a program, and of the server's settings that its results depend on. */
  public static String idOf(Program program, Session target) {
    String settings = ViewDialect.of(target).server(target).settings();
    return Hashing.sha256()
        .hashString(StoredJson.write(program) + settings, UTF_8)
        .toString()
        .substring(0, 16);
  }

  TableName target() {
    return program.shape().table();
  }

  /** Where a target that exists is built again, out of its readers' sight. */
  TableName successor() {
    return own(Program.OWN + "next");
  }

  /** One of its private tables. */
  TableName own(String template) {
    return new TableName(StoreSchema.DATABASE, sql(template));
  }

  String sql(String template) {
    return template.replace(Program.OWN, row.prefix());
  }

  /** For each step, the Unix time at which its oldest row was queued, or 0 if it has none. */
  List<Long> queuedAt(Session session) {
    return session
        .query(
            sql(
                program.steps().stream()
                    .map(
                        step ->
                            "COALESCE((SELECT _at FROM "
                                + step.queue()
                                + " WHERE _tag > "
                                + PARKED
                                + " ORDER BY _tag, _n LIMIT 1), 0)")
                    .collect(joining(", ", "SELECT ", ""))))
        .get(0)
        .stream()
        .map(time -> Long.valueOf(requireNonNull(time)))
        .toList();
  }

  boolean isDrained(Session session) {
    return queuedAt(session).stream().allMatch(time -> time == 0);
  }

  /** The age of the oldest change that waits. */
  public long lagSeconds(Session session) {
    OptionalLong oldest =
        queuedAt(session).stream().mapToLong(time -> time).filter(time -> time > 0).min();
    return oldest.isEmpty()
        ? 0
        : Math.max(
            0,
            Long.parseLong(session.first("SELECT " + ViewDialect.of(session).now()).orElseThrow())
                - oldest.getAsLong()
                - 1);
  }
}
