package dev.sluice.core.lane;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSONReader;
import com.google.common.primitives.Bytes;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.ValueJson;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A record that {@link RecordBuilder} made. Its changes can be read once its plan is at hand. */
public final class LaneRecord {
  private static final int HEAD_BYTES = 160;
  private static final Pattern HEAD =
      Pattern.compile(
          "\\{\"format\":(\\d{1,9}),(?:\"stream\":(\\d{1,18}),\"sequence\":(\\d{1,18}),\"plan\":\"(\\w+)\",\"changes\":)?");

  private final byte[] bytes;
  private final int changesStart;
  private final Mark mark;
  private final String planId;

  private LaneRecord(byte[] bytes, Matcher head) {
    this.bytes = bytes;
    this.changesStart = head.end();
    this.mark = new Mark(Long.parseLong(head.group(2)), Long.parseLong(head.group(3)));
    this.planId = head.group(4);
  }

  /** Empty for a message that Sluice did not write. */
  public static Optional<LaneRecord> parse(byte @Nullable [] bytes) {
    if (bytes == null) {
      return Optional.empty();
    }
    Matcher head =
        HEAD.matcher(new String(bytes, 0, Math.min(bytes.length, HEAD_BYTES), ISO_8859_1));
    if (!head.lookingAt()) {
      return Optional.empty();
    }
    StoredJson.requireKnown(Integer.parseInt(head.group(1)));
    return head.group(2) == null ? Optional.empty() : Optional.of(new LaneRecord(bytes, head));
  }

  public Mark mark() {
    return mark;
  }

  public String planId() {
    return planId;
  }

  /** The same changes, as a record at another place. */
  public byte[] withMark(Mark other) {
    return Bytes.concat(
        RecordBuilder.head(other, planId), Arrays.copyOfRange(bytes, changesStart, bytes.length));
  }

  public List<Change> changes(Plan plan) {
    List<Change> changes = new ArrayList<>();
    try (JSONReader json = JSONReader.of(bytes, changesStart, bytes.length - changesStart, UTF_8)) {
      json.nextIfArrayStart();
      while (json.nextIfArrayStart()) {
        Change.Kind kind = Change.Kind.of(json.readString());
        int count =
            kind == Change.Kind.UPSERT || kind == Change.Kind.RETRACT
                ? plan.carried().size()
                : plan.keySize();
        changes.add(
            kind == Change.Kind.CLEAR_BUCKET
                ? Change.clearBucket(json.readInt32Value())
                : new Change(kind, ValueJson.read(json, plan.carried(), count)));
        json.nextIfArrayEnd();
        json.nextIfComma();
      }
    }
    return changes;
  }

  /** Present for a record that was made from a JSON topic. */
  public Optional<MessageRange> messages() {
    return lastField("messages", MessageRange.class);
  }

  /** Present for a record that names rows to read again. */
  public Optional<Deferral> deferral() {
    return lastField("deferred", Deferral.class);
  }

  private <T extends Record> Optional<T> lastField(String name, Class<T> type) {
    if (bytes[bytes.length - 2] == ']') {
      return Optional.empty();
    }
    try (JSONReader json = JSONReader.of(bytes, changesStart, bytes.length - changesStart, UTF_8)) {
      json.skipValue();
      return name.equals(json.readFieldName())
          ? Optional.of(StoredJson.read(json, type))
          : Optional.empty();
    }
  }
}
