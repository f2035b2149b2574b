package dev.sluice.store;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.schema.TableName;

/**
 * Where a sink's changes come from.
 *
 * @param pipeline the pipeline's name
 * @param target the server with the mirror
 * @param mirror the table with the rows that the sink should have
 * @param kafka the pipeline's Kafka
 */
public record Delivery(String pipeline, Account target, TableName mirror, KafkaAccess kafka) {}
