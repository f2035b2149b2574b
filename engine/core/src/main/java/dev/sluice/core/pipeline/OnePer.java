package dev.sluice.core.pipeline;

import dev.sluice.core.schema.TableName;
import java.util.List;

/**
 * An entry's {@code one-per}. It runs as two entries: all its rows go to a private table, and its
 * target is a view of that.
 *
 * @param columns of the clean row
 * @param prefer an ORDER BY list, or nothing
 * @param target the entry's {@code to}
 */
public record OnePer(List<String> columns, String prefer, TableName target) {}
