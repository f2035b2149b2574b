/**
 * The commands that change a pipeline file's streams. A running bridge follows the file by itself.
 */
@NullMarked
package dev.sluice.cli.stream;

import org.jspecify.annotations.NullMarked;
