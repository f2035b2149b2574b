package dev.sluice.planning.view;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.OnePer;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Planner;
import dev.sluice.views.compile.Compiler;
import dev.sluice.views.compile.RelayProgram;
import dev.sluice.views.compile.Typist;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Program;
import dev.sluice.views.program.Shape;
import dev.sluice.views.syntax.Grammar;
import dev.sluice.views.syntax.Parser;
import dev.sluice.views.syntax.Query;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Compiles a pipeline's views, each once. Writes nothing. */
public final class ViewPlanner implements AutoCloseable {
  /** A table that a view reads has no plan, and has its own problem to show for that. */
  public static final class Unready extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unready(TableName table) {
      super("It reads " + table + ", which does not run yet.");
    }
  }

  private final Pipeline pipeline;
  private final Function<TableEntry, Optional<Plan>> plans;
  private final Map<TableName, Program> programs = new HashMap<>();
  private final Set<TableName> planning = new LinkedHashSet<>();
  private @Nullable Typist typist;

  /** Takes a resolved pipeline, and the plan of each of its tables. */
  public ViewPlanner(Pipeline pipeline, Function<TableEntry, Optional<Plan>> plans) {
    this.pipeline = pipeline;
    this.plans = plans;
  }

  /** From the tables as the file would have them. */
  public static ViewPlanner proposing(Pipeline pipeline, Planner planner) {
    return new ViewPlanner(
        pipeline,
        entry -> {
          try {
            return Optional.of(planner.propose(entry).plan());
          } catch (Refusal e) {
            return Optional.empty();
          }
        });
  }

  /** Throws a {@link Refusal} with the entry's line, or {@link Unready}. */
  public Program plan(TableEntry view) {
    Program known = programs.get(view.to());
    if (known != null) {
      return known;
    }
    if (!planning.add(view.to())) {
      throw new Refusal(
          "Views read each other in a circle: "
              + Joiner.on(", ").join(planning)
              + ", "
              + view.to()
              + ".",
          "Have one of them read a table in its place.");
    }
    try {
      Program program = compile(view);
      programs.put(view.to(), program);
      return program;
    } catch (IndexOutOfBoundsException | NoSuchElementException e) {
      LoggerFactory.getLogger(ViewPlanner.class).debug("A SELECT cannot be compiled", e);
      throw new Refusal(
          view.problem(
              "select",
              "Sluice cannot follow how this SELECT is written.",
              "Check its syntax in a client, or split it into views that read each other."));
    } catch (Refusal e) {
      String part = view.onePer() == null ? "select" : "one-per";
      throw new Refusal(
          e.problems().stream()
              .map(
                  problem ->
                      problem.line() > 0
                          ? problem
                          : view.problem(part, problem.cause(), problem.remedy()))
              .toList());
    } finally {
      planning.remove(view.to());
    }
  }

  @Override
  public void close() {
    if (typist != null) {
      typist.close();
    }
  }

  private Program compile(TableEntry view) {
    if (view.isRelay() && ((Origin.Select) view.origin()).sql().isEmpty()) {
      try (Store store = Store.open(pipeline.target())) {
        return RelayProgram.of(new Relays(pipeline, store).propose(view).plan());
      }
    }
    Origin.Select select = (Origin.Select) view.origin();
    OnePer onePer = view.onePer();
    if (!select.sql().isEmpty()
        && (view.sink() != null
            || onePer != null
            || !view.descent().binding().equals(RuleSet.NONE))) {
      throw new Refusal(
          view.from() + " is a view, which takes no rules and goes to a table.",
          "Write an entry with select: SELECT ... FROM " + view.from() + ".");
    }
    Compiler.Inputs inputs =
        new Compiler.Inputs() {
          @Override
          public Shape shape(TableName name) {
            return shapeOf(requireNonNull(select.inputs().get(name)));
          }

          @Override
          public boolean hides(TableName name, String column) {
            if (!select.hiding().containsKey(name)) {
              return false;
            }
            Plan copy = planOf(requireNonNull(select.inputs().get(name)));
            return Column.indexOf(copy.source().columns(), column) >= 0
                && copy.outputOf(column).isEmpty();
          }
        };
    Winners winners =
        onePer == null
            ? null
            : new Winners(
                onePer, planOf(Iterables.getOnlyElement(select.inputs().values())), dialect());
    Query query =
        Parser.parse(
                winners == null ? select.sql() : winners.select(),
                Grammar.of(pipeline.target().kind()),
                name -> Optional.ofNullable(select.definitions().get(name)))
            .query();
    typist = typist == null ? new Typist(pipeline.target()) : typist;
    return Compiler.compile(
        query, view.to(), inputs, typist, winners == null ? List.of() : List.of(winners.probe()));
  }

  private Shape shapeOf(TableName table) {
    return pipeline.views().stream()
        .filter(view -> view.to().equals(table))
        .findFirst()
        .map(view -> plan(view).shape())
        .orElseGet(() -> dialect().shape(planOf(table)));
  }

  private Plan planOf(TableName table) {
    return pipeline.tables().stream()
        .filter(entry -> entry.to().equals(table))
        .flatMap(entry -> plans.apply(entry).stream())
        .findFirst()
        .orElseThrow(() -> new Unready(table));
  }

  private ViewDialect dialect() {
    return ViewDialect.of(pipeline.target().kind());
  }
}
