package dev.sluice.bridge.sequence;

import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import org.jspecify.annotations.Nullable;

/**
 * A plan that is ready to take effect.
 *
 * @param settlesAt the end of the binlog after the schema was read
 * @param ddl the renames that it took into account
 * @param drift the harmless statements that it took into account
 * @param follows the plan whose rows are right under this one too. If absent, this one waits until
 *     the binlog has been read up to where its schema was read, and a scan follows.
 * @param targetEmpty whether a copy is enough to fill the target
 */
public record Candidate(
    Plan plan,
    Goal settlesAt,
    SeenDdl ddl,
    Drift drift,
    @Nullable Plan follows,
    boolean targetEmpty) {}
