package dev.sluice.core.lane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSONWriter;
import com.google.common.primitives.Bytes;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.value.ValueJson;

/**
 * Collects one plan's changes into a lane record: {@code
 * {"format":1,"stream":7,"sequence":1,"plan":"ID","changes":[["u",1,"Ann",20],["d",2]]}}.
 */
public final class RecordBuilder {
  private final String planId;
  private final JSONWriter changes = ValueJson.writer();

  public RecordBuilder(String planId) {
    this.planId = planId;
  }

  public void add(Change change) {
    if (changes.size() > 0) {
      changes.writeComma();
    }
    changes.startArray();
    changes.writeString(change.kind().code);
    for (Object value : change.values()) {
      changes.writeComma();
      ValueJson.write(changes, value);
    }
    changes.endArray();
  }

  public int size() {
    return changes.size();
  }

  /** Ends the record. The builder cannot be used afterwards. */
  public byte[] build(Mark mark) {
    return build(mark, "]}");
  }

  /** Ends a record that was made from a JSON topic. */
  public byte[] build(Mark mark, MessageRange messages) {
    return build(mark, "],\"messages\":" + StoredJson.write(messages) + "}");
  }

  /** Ends a record that has no changes, but names rows to read again. */
  public byte[] build(Mark mark, Deferral deferral) {
    return build(mark, "],\"deferred\":" + StoredJson.write(deferral) + "}");
  }

  private byte[] build(Mark mark, String end) {
    try (changes) {
      return Bytes.concat(
          head(mark, planId), new byte[] {'['}, changes.getBytes(), end.getBytes(UTF_8));
    }
  }

  static byte[] head(Mark mark, String planId) {
    return ("{\"format\":"
            + StoredJson.FORMAT
            + ",\"stream\":"
            + mark.epoch()
            + ",\"sequence\":"
            + mark.sequence()
            + ",\"plan\":\""
            + planId
            + "\",\"changes\":")
        .getBytes(UTF_8);
  }
}
