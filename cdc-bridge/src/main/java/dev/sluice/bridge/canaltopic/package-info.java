/**
 * The feed from topics that the user's own Canal writes. It reads them in a consumer group of its
 * own, and estimates the binlog position that they have reached.
 */
@NullMarked
package dev.sluice.bridge.canaltopic;

import org.jspecify.annotations.NullMarked;
