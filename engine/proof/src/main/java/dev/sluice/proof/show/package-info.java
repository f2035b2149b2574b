/** Shows users what the rules do to rows, without any hidden value. */
@NullMarked
package dev.sluice.proof.show;

import org.jspecify.annotations.NullMarked;
