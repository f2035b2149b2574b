package dev.sluice.bridge.sequence;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;

/**
 * A plan that takes effect once the binlog has been read up to where its schema was read.
 *
 * @param plan the plan
 * @param settlesAt the end of the binlog after the schema was read
 * @param ddl the renames that it took into account
 * @param targetEmpty whether a copy is enough to fill the target
 */
public record Candidate(Plan plan, Goal settlesAt, SeenDdl ddl, boolean targetEmpty) {}
