package dev.sluice.proof.show;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.view.Relays;
import dev.sluice.planning.view.ViewPlanner;
import dev.sluice.views.compile.Typist;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import dev.sluice.views.run.ViewComparison;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What {@code preview} and {@code explain} show of a view. It reads the target server alone. */
public record ViewRows(Pipeline pipeline, TableEntry view, Servers servers) {
  /** Why a view has no preview. */
  public static final String UNREADABLE =
      "Its SELECT is sound, and can be tried once the tables that it reads follow the file.";

  private static final int SAMPLES = 3;

  /**
   * Its figures are of the tables that it reads as they are now. Absent until all of those exist.
   */
  public Optional<Preview> preview() throws InterruptedException {
    if (view.isRelay()) {
      return new Catalog(servers.store().session()).table(view.from()).isEmpty()
          ? Optional.empty()
          : Optional.of(Preview.of(relays().propose(view), relays().servers(), rows -> {}));
    }
    Program program = program();
    try (Session session = open()) {
      if (!isReadable(program, session)) {
        return Optional.empty();
      }
      List<Preview.Sample> samples =
          rows(session, program, Program.materialized(program.proof()), "TRUE").stream()
              .map(row -> new Preview.Sample("kept", row, Map.of()))
              .toList();
      long[] gaps = new long[3];
      long rows =
          new ViewComparison(session, program)
              .run(
                  gap -> {
                    gaps[0] += gap.expected() - gap.different();
                    gaps[1] += gap.actual() - gap.different();
                    gaps[2] += gap.different();
                  });
      return Optional.of(
          new Preview(
              view.source(),
              view.name(),
              rows,
              rows,
              Map.of(),
              0,
              gaps[0],
              gaps[1],
              gaps[2],
              List.of(),
              List.of(),
              samples));
    }
  }

  /** Takes the key's values, in order or as COLUMN=VALUE. */
  public Explanation explain(List<String> typed) {
    Program program = program();
    if (program.feedsSink()) {
      return Explanation.of(relays().propose(view), typed, relays().servers());
    }
    List<Field> key = program.shape().shownKey();
    if (key.isEmpty()) {
      throw new Refusal(
          view.name() + " shows no key, so none of its rows can be named.",
          "Select the key of each table that can give it several rows, or every column of its GROUP BY.");
    }
    List<String> values = TypedKey.inOrder(typed, key.stream().map(Field::name).toList());
    UnaryOperator<String> keyed = sql -> Program.withKey(sql, values, dialect().values()::literal);
    try (Session session = open()) {
      if (!isReadable(program, session) || new Catalog(session).table(view.to()).isEmpty()) {
        throw new Refusal(
            view.name() + " has not been built as the file has it.",
            "Start the pipeline, or run sluice apply.");
      }
      session.beginSnapshot();
      String wanted = keyed.apply(Program.hasKey("v", Lists.transform(key, dialect()::name)));
      Map<String, String> expected =
          Iterables.getFirst(
              rows(session, program, "(" + program.proof() + ")", wanted),
              Map.<String, String>of());
      Map<String, String> actual =
          Iterables.getFirst(
              rows(session, program, session.name(view.to()), wanted), Map.<String, String>of());
      String conclusion =
          !expected.equals(actual)
              ? "The target's row is not the SELECT's. Unless a change is in flight, verify --repair mends it."
              : "The target's row is right.";
      if (expected.isEmpty() && actual.isEmpty()) {
        conclusion =
            "The SELECT has no such row. "
                + program.probes().stream()
                    .flatMap(probe -> session.query(keyed.apply(probe)).stream())
                    .map(row -> String.valueOf(row.get(0)))
                    .findFirst()
                    .orElse("No row meets its conditions.");
      }
      String shown =
          Streams.zip(key.stream(), values.stream(), (field, value) -> field.name() + "=" + value)
              .collect(joining(", "));
      return new Explanation(
          view.name(), shown, Map.of(), List.of(), expected, actual, "", conclusion);
    } catch (DatabaseException e) {
      if (!e.state().startsWith("22")) {
        throw e;
      }
      throw new Refusal(
          "The SELECT fails on that key, with error " + e.id() + ".",
          "Give each value in the form of its column.");
    }
  }

  private ViewDialect dialect() {
    return ViewDialect.of(pipeline.target().kind());
  }

  private Session open() {
    Session session = Session.open(pipeline.target());
    dialect().server(session).asWritten();
    return session;
  }

  private Relays relays() {
    return new Relays(pipeline, servers.store());
  }

  private Program program() {
    try (ViewPlanner planner =
        ViewPlanner.proposing(pipeline, new Planner(pipeline, servers.source(), servers.store()))) {
      return planner.plan(view);
    } catch (ViewPlanner.Unready | Typist.Homeless e) {
      throw new Refusal(
          view.name() + " cannot be planned. " + e.getMessage(), "sluice check says why.");
    }
  }

  /** A table that has yet to follow the file may hold what the file hides. */
  private boolean isReadable(Program program, Session session) {
    Map<TableName, TableSchema> present =
        new Catalog(session).describe(Set.copyOf(program.reads()));
    Planner planner = new Planner(pipeline, servers.source(), servers.store());
    return program.inputs().stream()
            .allMatch(
                input ->
                    present.containsKey(input.table())
                        && Column.names(requireNonNull(present.get(input.table())).columns())
                            .containsAll(input.columns()))
        && pipeline.tables().stream()
            .filter(entry -> present.containsKey(entry.to()))
            .allMatch(
                entry ->
                    planner
                        .previous(entry)
                        .filter(plan -> plan.rules().mask().equals(entry.rules().mask()))
                        .isPresent());
  }

  private List<Map<String, String>> rows(
      Session session, Program program, String table, String condition) {
    List<Field> fields = program.shape().shown();
    String list =
        fields.stream()
            .map(field -> dialect().values().readable(field, "v." + dialect().name(field), 200))
            .collect(joining(", "));
    List<Map<String, String>> rows = new ArrayList<>();
    for (List<@Nullable String> values :
        session.query(
            "SELECT " + list + " FROM " + table + " v WHERE " + condition + " LIMIT " + SAMPLES)) {
      Map<String, String> row = new LinkedHashMap<>();
      fields.forEach(
          field ->
              row.put(field.name(), Objects.requireNonNullElse(values.get(row.size()), "NULL")));
      rows.add(row);
    }
    return rows;
  }
}
