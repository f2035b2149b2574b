package dev.sluice.topology;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;

/**
 * KafkaSpout logs its properties, so secrets are handed to it in the type that prints as hidden.
 */
final class HiddenSecrets {
  private HiddenSecrets() {}

  static Map<String, Object> in(Map<String, Object> properties) {
    Map<String, ConfigDef.ConfigKey> known = ConsumerConfig.configDef().configKeys();
    Map<String, Object> hidden = new HashMap<>(properties);
    hidden.replaceAll(
        (name, value) -> {
          ConfigDef.ConfigKey key = known.get(name);
          return key != null && key.type == ConfigDef.Type.PASSWORD
              ? new Password(value.toString())
              : value;
        });
    return hidden;
  }
}
