/**
 * The Storm topology: a Kafka spout, a bolt that cleans records, and one that writes them in order.
 */
@NullMarked
package dev.sluice.topology;

import org.jspecify.annotations.NullMarked;
