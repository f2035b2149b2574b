package dev.sluice.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.google.common.primitives.Bytes;
import dev.sluice.store.Cells;
import dev.sluice.store.Delta;
import dev.sluice.store.JsonCells;
import dev.sluice.store.Parcel;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells each change as one line of JSON. */
final class JsonLines {
  /** Starts every line. */
  static final String START = "{\"batch\":";

  private JsonLines() {}

  /** Writes each line with one call. */
  static void write(List<Parcel> parcels, OutputStream out) throws IOException {
    for (Parcel parcel : parcels) {
      JsonCells rows = new JsonCells(parcel.layout());
      byte[] table = JSON.toJSONBytes(parcel.layout().source().toString());
      byte[] key = JSON.toJSONBytes(parcel.layout().key());
      for (int i = 0; i < parcel.deltas().size(); i++) {
        Delta delta = parcel.deltas().get(i);
        Map<String, byte[]> members = new LinkedHashMap<>();
        members.put("batch", JSON.toJSONBytes(parcel.id()));
        members.put("number", JSON.toJSONBytes(i));
        members.put("table", table);
        members.put("type", JSON.toJSONBytes(delta.kind().name()));
        members.put("key", key);
        members.put("before", image(rows, delta.before()));
        members.put("after", image(rows, delta.after()));
        // Nothing visible changes when an omitted column is emptied.
        if (delta.kind() != Delta.Kind.UPDATE
            || !Arrays.equals(members.get("before"), members.get("after"))) {
          out.write(Bytes.concat(JsonCells.document(new Cells(members)), new byte[] {'\n'}));
        }
      }
    }
    out.flush();
  }

  private static byte[] image(JsonCells rows, @Nullable Object @Nullable [] row) {
    return row == null ? "null".getBytes(UTF_8) : JsonCells.document(rows.cells(row));
  }
}
