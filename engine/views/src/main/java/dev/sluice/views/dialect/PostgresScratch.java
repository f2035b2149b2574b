package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import dev.sluice.database.Session;
import dev.sluice.views.program.Field;
import java.util.List;
import java.util.Optional;

/** Types a SELECT over rows of NULLs. */
record PostgresScratch(Session session) implements Scratch {
  /** The server calls these stable only since they read its time zone, locale or encoding. */
  private static final String SETTING_BOUND =
      "to_(char|date|number|timestamp|jsonb?|ts\\w+)|\\w+_to_(json|string|tsquery)|jsonb?_\\w+|concat(_ws)?|format|convert\\w*|make_timestamptz|date_\\w+";

  @Override
  public boolean isUsable() {
    return holds("SELECT has_database_privilege(current_database(), 'TEMPORARY')");
  }

  @Override
  public String standIn(List<Field> columns) {
    return columns.stream()
        .map(
            field ->
                "CAST(NULL AS "
                    + field.type()
                    + ")"
                    + (field.collation() == null ? "" : " COLLATE " + field.collation())
                    + " AS "
                    + session.dialect().quote(field.name()))
        .collect(joining(", ", "(SELECT ", ")"));
  }

  @Override
  public List<Field> describe(String select) {
    session.execute("CREATE TEMPORARY TABLE sluice_result AS " + select + " WITH NO DATA");
    return PostgresViewServer.columns(session, "pg_temp.sluice_result");
  }

  @Override
  public void clear() {
    session.execute("DROP TABLE IF EXISTS pg_temp.sluice_result");
  }

  /**
   * A word that names no function is a part of the syntax, or a mistake that the server reports.
   */
  @Override
  public boolean isSteady(String function) {
    return holds(
        "SELECT bool_and(prokind = 'f' AND NOT proretset AND provolatile <> 'v') AND bool_or(provolatile = 'i' OR proname ~ ?) IS NOT FALSE OR count(*) = 0"
            + " FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace AND proname = ?::text",
        "^(" + SETTING_BOUND + ")$",
        function);
  }

  private boolean holds(String query, Object... parameters) {
    return session.first(query, parameters).equals(Optional.of("t"));
  }
}
