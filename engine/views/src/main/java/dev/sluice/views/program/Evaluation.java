package dev.sluice.views.program;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.database.Session;

/** The settings under which the server evaluates a view. */
public final class Evaluation {
  private Evaluation() {}

  /**
   * As a SELECT in a client has it: the server's time zone, and a warning is no error. MariaDB's
   * subquery cache would take texts that differ in letter case for one, and its rewriting of EXISTS
   * fails on some SELECTs.
   */
  @CanIgnoreReturnValue
  public static Session asWritten(Session session) {
    return session.setUp(
        "SET time_zone = @@global.time_zone, group_concat_max_len = 1073741824,"
            + " sql_mode = 'ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'"
            + " /*M!100500 , optimizer_switch = 'subquery_cache=off,exists_to_in=off' */");
  }

  /** For a few rows at a time, so a subquery must never be computed for all of its table. */
  @CanIgnoreReturnValue
  public static Session rowByRow(Session session) {
    return asWritten(session).setUp("SET optimizer_switch = 'semijoin=off,materialization=off'");
  }
}
