package dev.sluice.views.compile;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.dialect.Scratch;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;

/** Has the server check a SELECT and type its columns, over stand-ins for its tables. */
public final class Typist implements AutoCloseable {
  /** The account may create no temporary table. */
  public static final class Homeless extends RuntimeException {
    private static final long serialVersionUID = 1;

    Homeless() {
      super(
          "The target account may not create temporary tables. Grant it ALL on sluice.*, or on PostgreSQL TEMPORARY on the database.");
    }
  }

  private final Session session;
  private final Scratch scratch;

  public Typist(Account target) {
    this.session = Session.open(target);
    dialect().server(session).asWritten();
    this.scratch = dialect().scratch(session);
  }

  ViewDialect dialect() {
    return ViewDialect.of(session);
  }

  boolean isMariaDb() {
    return session.isMariaDb();
  }

  boolean isSteady(String function) {
    return scratch.isSteady(function);
  }

  /** Takes SQL from {@link Printer#MARKED}, and each relation's columns by its number. */
  List<Field> type(String select, IntFunction<List<Field>> columns) {
    if (!scratch.isUsable()) {
      throw new Homeless();
    }
    try {
      return scratch.describe(
          Printer.MARK
              .matcher(select)
              .replaceAll(
                  mark ->
                      Matcher.quoteReplacement(
                          scratch.standIn(columns.apply(Integer.parseInt(mark.group(1))))
                              + mark.group(2))));
    } catch (DatabaseException e) {
      if (e.connectionLost()) {
        throw e;
      }
      throw new Refusal(
          "The target server refuses the SELECT: " + e.getMessage() + ".",
          "Try it in a client of that server.");
    } finally {
      scratch.clear();
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
