/**
 * Typed, compiled parts of a rule, and the conversions that the servers apply between them. A type
 * is known at start; only values wait for a row.
 */
@NullMarked
package dev.sluice.rules.term;

import org.jspecify.annotations.NullMarked;
