/**
 * Plans: one table's columns and rules at one moment, by which its records are written and read.
 */
@NullMarked
package dev.sluice.core.plan;

import org.jspecify.annotations.NullMarked;
