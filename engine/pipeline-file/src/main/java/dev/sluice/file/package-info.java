/** Reads a pipeline file, and finds every problem that shows without asking a server. */
@NullMarked
package dev.sluice.file;

import org.jspecify.annotations.NullMarked;
