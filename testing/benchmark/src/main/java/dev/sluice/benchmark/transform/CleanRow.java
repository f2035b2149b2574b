package dev.sluice.benchmark.transform;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/**
 * Applies a table's rules to flattened change events, whose columns are never NULL where a rule
 * reads them. A new row that fails the filter is dropped, and an updated one becomes a delete.
 */
public final class CleanRow implements Transformation<SinkRecord> {
  private static final BigDecimal MARKUP = new BigDecimal("1.2");

  private boolean wide;

  @Override
  public ConfigDef config() {
    return new ConfigDef()
        .define(
            "wide",
            ConfigDef.Type.BOOLEAN,
            false,
            ConfigDef.Importance.HIGH,
            "Whether to apply the five rules of the wide table.");
  }

  @Override
  public void configure(Map<String, ?> settings) {
    wide = Boolean.TRUE.equals(config().parse(settings).get("wide"));
  }

  @Override
  public @Nullable SinkRecord apply(SinkRecord event) {
    if (!(event.value() instanceof Struct row)) {
      return event;
    }
    if (row.getInt32("age") < 10 || (wide && row.getString("status").equalsIgnoreCase("test"))) {
      return isUpdate(event) ? delete(event) : null;
    }
    if (wide) {
      BigDecimal amount = (BigDecimal) row.get("amount");
      row.put("name", row.getString("name").trim())
          .put("email", row.getString("email").toLowerCase(Locale.ROOT))
          .put("amount", amount.multiply(MARKUP).setScale(2, RoundingMode.HALF_UP));
    }
    return event;
  }

  @Override
  public void close() {}

  private static boolean isUpdate(SinkRecord event) {
    return "u".equals(event.headers().lastWithName("__op").value());
  }

  private static SinkRecord delete(SinkRecord event) {
    return event.newRecord(
        event.topic(),
        event.kafkaPartition(),
        event.keySchema(),
        event.key(),
        null,
        null,
        event.timestamp());
  }
}
