/** Compares a target's rows with what the rules give for the source's. */
@NullMarked
package dev.sluice.proof.compare;

import org.jspecify.annotations.NullMarked;
