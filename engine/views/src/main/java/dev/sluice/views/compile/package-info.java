/** Turns a SELECT into the tables and statements that keep it live. */
@NullMarked
package dev.sluice.views.compile;

import org.jspecify.annotations.NullMarked;
