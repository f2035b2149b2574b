package dev.sluice.bridge.sequence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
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
            new ResumePoint(new BinlogPosition("binlog.000001", 4), "1/2"));

    assertThat(StoredJson.read(stored, BridgeState.class)).isEqualTo(state);
    assertThat(StoredJson.write(state)).isEqualTo(stored);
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
                "abc", false, new TablesState.Copy("[[5]]", 5), true, null, List.of("pwd")));
    assertThat(read.seenDdl())
        .isEqualTo(new SeenDdl(Map.of("pwd", ""), List.of(), List.of(), null, true));
  }

  @Test
  void renamesComeBackEqual() {
    SeenDdl ddl = new SeenDdl(Map.of("b", "a"), List.of("c"), List.of("a"), List.of("id"), true);
    TablesState state =
        new TablesState(
            Map.of("clean.t", new TablesState.Progress("", false, null, false, ddl, null)));

    assertThat(StoredJson.read(StoredJson.write(state), TablesState.class)).isEqualTo(state);
  }
}
