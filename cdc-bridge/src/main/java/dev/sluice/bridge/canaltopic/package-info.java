/**
 * The feed from topics that the user's own Canal writes. It reads them under a group of its own,
 * and estimates how much of the binlog they have told.
 */
@NullMarked
package dev.sluice.bridge.canaltopic;

import org.jspecify.annotations.NullMarked;
