/** What the bridge says about itself, for commands that run elsewhere. */
@NullMarked
package dev.sluice.core.report;

import org.jspecify.annotations.NullMarked;
