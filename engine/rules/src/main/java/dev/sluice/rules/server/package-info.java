/**
 * What is learnt from the source: its settings, character sets, collations and time zone. Each
 * answer is kept as text, so that a worker with no connection computes the same.
 */
@NullMarked
package dev.sluice.rules.server;

import org.jspecify.annotations.NullMarked;
