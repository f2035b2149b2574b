package dev.sluice.core.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the source how it behaves, in a utf8mb4 session with the server's own zone and SQL mode. */
@FunctionalInterface
public interface ServerProbe {
  /** Runs a query that reads no table of the user's. Throws unchecked if the server refuses it. */
  List<List<@Nullable String>> query(String sql);
}
