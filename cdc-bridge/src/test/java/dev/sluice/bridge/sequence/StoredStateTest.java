package dev.sluice.bridge.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.plan.Drift;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredStateTest {
  @Test
  void theStreamsStateInFormatOneOpensWhole() {
    String stored =
        """
        {"format":1,"value":{"marks":[{"sequence":3,"stream":7}],"resume":{"fileIdentity":"1/2","position":{"file":"binlog.000001","offset":4}}}}""";
    BridgeState state =
        new BridgeState(
            List.of(new Mark(7, 3)),
            new ResumePoint(new BinlogPosition("binlog.000001", 4), "1/2"),
            null,
            null,
            null,
            0,
            false);

    assertThat(StoredJson.read(stored, BridgeState.class)).isEqualTo(state);
    assertThat(StoredJson.write(state))
        .isEqualTo(
            stored
                .replace("{\"marks", "{\"commits\":0,\"marks")
                .replace("4}}}}", "4}},\"spreadsText\":false}}"));
  }

  @Test
  void theTablesStateInFormatOneOpensWhole() {
    String stored =
        """
        {"format":1,"value":{"tables":{"clean.t":{"copy":{"after":"[[5]]","rows":5},"disguised":["pwd"],"fresh":false,"planId":"abc","reconcile":true}}}}""";
    TablesState.Progress read = StoredJson.read(stored, TablesState.class).tables().get("clean.t");

    assertThat(read)
        .isEqualTo(
            new TablesState.Progress(
                "abc",
                null,
                false,
                null,
                true,
                false,
                null,
                new TablesState.Copy("[[5]]", 5),
                List.of("pwd")));
    assertThat(read.unfinished())
        .isEqualTo(new Scan("the first copy", true, "", "[[5]]", null, null, 5));
    assertThat(read.seenDdl())
        .isEqualTo(new SeenDdl(Map.of("pwd", ""), List.of(), List.of(), null, true));
  }

  @Test
  void aTablesOwnEntryComesBackEqualAndReplacesThatOfFormatOne() {
    SeenDdl ddl = new SeenDdl(Map.of("b", "a"), List.of("c"), List.of("a"), List.of("id"), true);
    Alteration added =
        new Alteration(List.of(new Alteration.Step(Alteration.Kind.ADD_EMPTY, "c", "")));
    Drift drift =
        Drift.NONE.and(
            new Drift.Logged(
                new TableName("raw", "t"), new BinlogPosition("binlog.000001", 4), added));
    TablesState.Progress progress =
        new TablesState.Progress(
            "abc",
            drift,
            false,
            new Scan("why", false, "order", "[[5]]", null, "[[3]]", 2),
            false,
            true,
            ddl,
            null,
            null);
    Map<String, Record> stored =
        Map.of(
            TablesState.KEY,
            new TablesState(Map.of("clean.t", TablesState.Progress.NEW)),
            TablesState.keyOf("clean.t"),
            progress);

    assertThat(
            TablesState.among(
                Maps.transformValues(stored, value -> StoredJson.write(value).getBytes(UTF_8))))
        .hasValue(new TablesState(Map.of("clean.t", progress)));
  }
}
