/** What a pipeline file says, and the problems that can be found in it. */
@NullMarked
package dev.sluice.core.pipeline;

import org.jspecify.annotations.NullMarked;
