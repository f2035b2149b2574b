package dev.sluice.core.plan;

import dev.sluice.core.schema.TableName;
import java.util.List;

/**
 * The tables that a pattern entry takes without {@code admit}.
 *
 * @param first those that it matched when it first ran
 * @param joined those that came later, while it hid nothing
 */
public record Roster(List<TableName> first, List<TableName> joined) {}
