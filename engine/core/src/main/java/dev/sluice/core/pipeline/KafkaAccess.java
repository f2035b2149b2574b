package dev.sluice.core.pipeline;

import java.io.Serializable;
import java.util.Map;

/**
 * How to reach a Kafka cluster.
 *
 * @param bootstrapServers its brokers
 * @param properties further client properties, such as those of SASL and TLS
 * @param line where the pipeline file gives it
 */
public record KafkaAccess(Setting bootstrapServers, Map<String, Setting> properties, int line)
    implements Serializable {}
