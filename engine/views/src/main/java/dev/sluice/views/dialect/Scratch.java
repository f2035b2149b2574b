package dev.sluice.views.dialect;

import dev.sluice.views.program.Field;
import java.util.List;

/** Has a server check a SELECT and type its columns, without any of the tables that it reads. */
public interface Scratch {
  /** Whether the account may create the temporary tables that this takes. */
  boolean isUsable();

  /** What stands for one mention of a table, until {@link #clear}. */
  String standIn(List<Field> columns);

  /** The columns of a SELECT over stand-ins. */
  List<Field> describe(String select);

  void clear();

  /** Whether a function that the grammar lets through gives one value, from its arguments alone. */
  boolean isSteady(String function);
}
