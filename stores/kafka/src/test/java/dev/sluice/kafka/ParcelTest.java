package dev.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.TableName;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import dev.sluice.store.Parcel;
import dev.sluice.store.Stores;
import org.junit.jupiter.api.Test;

class ParcelTest {
  private static final String LAYOUT =
      "{\"format\":1,\"value\":{\"blanked\":[\"secret\"],\"columns\":[{\"fill\":\"NONE\",\"name\":\"id\",\"nullable\":false,"
          + "\"type\":{\"declaration\":\"int\",\"labels\":[],\"length\":0,\"scale\":0,\"sql\":\"INT\",\"unsigned\":false}},"
          + "{\"fill\":\"NONE\",\"name\":\"b\",\"nullable\":true,\"type\":{\"declaration\":\"varbinary(2)\",\"labels\":[],\"length\":2,\"scale\":0,\"sql\":\"VARBINARY\",\"unsigned\":false}}],"
          + "\"key\":[\"id\"],\"sink\":{\"kind\":\"KAFKA\",\"name\":\"t\"},\"source\":{\"database\":\"raw\",\"table\":\"t\"}}}";
  private static final String DELTAS =
      "[[null,[1,[\"AQ==\"]]],[[1,[\"AQ==\"]],[1,null]],[[1,null],null],[null,null]]";

  @Test
  void aParcelInFormatOneOpensWhole() {
    Layout layout = StoredJson.read(LAYOUT, Layout.class);
    Parcel parcel = Parcel.read(7, layout, DELTAS);

    assertThat(parcel.deltas()).extracting(Delta::kind).containsExactly(Delta.Kind.values());
    assertThat(parcel.deltas().get(0).row()).containsExactly(1L, new byte[] {1});
    assertThat(Parcel.write(layout, parcel.deltas())).isEqualTo(DELTAS);
    assertThat(StoredJson.write(layout)).isEqualTo(LAYOUT);
  }

  @Test
  void aMirrorKeepsItsName() {
    assertThat(Stores.mirror(new Sink("kafka", "t"), "p", new TableName("Raw", "T")))
        .hasToString("sluice.mirror_30274c0f9cd40f3c");
  }
}
