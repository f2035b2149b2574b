/**
 * The operators and functions of rules, one family to a file. Each checks its arguments' types and
 * returns a compiled term.
 */
@NullMarked
package dev.sluice.rules.function;

import org.jspecify.annotations.NullMarked;
