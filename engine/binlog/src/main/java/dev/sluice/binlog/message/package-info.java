/**
 * The messages that Canal writes to Kafka, in flat JSON or protobuf. They come late, twice and out
 * of order, so their rows are only hints of which keys to read from the source.
 */
@NullMarked
package dev.sluice.binlog.message;

import org.jspecify.annotations.NullMarked;
