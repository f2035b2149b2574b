package dev.sluice.topology;

import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lane record after cleaning.
 *
 * @param mark its place in its lane
 * @param planId the plan that it was cleaned by
 * @param outcomes one for each change, or null if it could not be read; it is then never applied
 */
record CleanRecord(Mark mark, String planId, @Nullable List<Outcome> outcomes) {}
