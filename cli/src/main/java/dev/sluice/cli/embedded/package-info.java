/** The servers that run inside the sluice process, and the folder that holds their state. */
@NullMarked
package dev.sluice.cli.embedded;

import org.jspecify.annotations.NullMarked;
