/**
 * Reads a mirror as the HBase tables that it stands for: one of its rows, and one of their counts.
 */
@NullMarked
package dev.sluice.database.mirror;

import org.jspecify.annotations.NullMarked;
