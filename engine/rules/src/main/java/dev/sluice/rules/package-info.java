/**
 * The rule language: a closed subset of MySQL's expressions, answered as the source would answer.
 */
@NullMarked
package dev.sluice.rules;

import org.jspecify.annotations.NullMarked;
