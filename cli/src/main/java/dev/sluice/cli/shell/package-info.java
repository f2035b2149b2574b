/** What a command shares with its shell: exit statuses, quoting and signals. */
@NullMarked
package dev.sluice.cli.shell;

import org.jspecify.annotations.NullMarked;
