/** The Kafka store: {@code to: kafka:TOPIC}. */
@NullMarked
package dev.sluice.kafka;

import org.jspecify.annotations.NullMarked;
