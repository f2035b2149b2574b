/** What is wrong with a file or a server, and what mends it. */
@NullMarked
package dev.sluice.core.problem;

import org.jspecify.annotations.NullMarked;
