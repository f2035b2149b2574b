/** Compares targets with the rules applied to their sources: verify, preview and explain. */
@NullMarked
package dev.sluice.proof;

import org.jspecify.annotations.NullMarked;
