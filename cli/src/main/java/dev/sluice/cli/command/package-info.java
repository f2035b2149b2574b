/** One class for each command. They read the file, call the other modules, and print. */
@NullMarked
package dev.sluice.cli.command;

import org.jspecify.annotations.NullMarked;
