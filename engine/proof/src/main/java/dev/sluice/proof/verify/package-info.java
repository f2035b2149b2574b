/** The verify command: a verdict for each table, also while rows are changing. */
@NullMarked
package dev.sluice.proof.verify;

import org.jspecify.annotations.NullMarked;
