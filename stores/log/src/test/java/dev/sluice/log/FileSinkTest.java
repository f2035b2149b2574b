package dev.sluice.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import dev.sluice.store.Parcel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSinkTest {
  private static final Layout LAYOUT =
      new Layout(
          new Sink("log", "a.jsonl"),
          new TableName("raw", "t"),
          List.of(
              new Column("id", ColumnType.of(SqlType.INT), false),
              new Column("note", ColumnType.text(9, "utf8mb4_bin"), true)),
          List.of("id"),
          List.of("secret"),
          null);
  private static final Object[] OLD = {1L, null};
  private static final Object[] NEW = {1L, "张\n"};
  private static final List<Parcel> PARCELS =
      List.of(
          new Parcel(
              7, LAYOUT, List.of(new Delta(OLD, NEW), new Delta(NEW, NEW), new Delta(NEW, null))));
  private static final String LINES =
      """
      {"batch":7,"number":0,"table":"raw.t","type":"UPDATE","key":["id"],"before":{"id":1,"note":null},"after":{"id":1,"note":"张\\n"}}
      {"batch":7,"number":2,"table":"raw.t","type":"DELETE","key":["id"],"before":{"id":1,"note":"张\\n"},"after":null}
      """;

  @TempDir Path folder;

  @Test
  void aLineThatACrashCutShortIsReplacedAndAnyOtherTextStays() throws IOException {
    assertThat(appendedTo("")).isEqualTo(LINES);
    assertThat(appendedTo("{\"ba")).isEqualTo(LINES);
    assertThat(appendedTo(LINES + "{\"batch\":7," + "x".repeat(200_000))).isEqualTo(LINES + LINES);
    assertThat(appendedTo("one\ntwo")).isEqualTo("one\ntwo\n" + LINES);
  }

  @Test
  void aPathThatIsNoFileIsRefused() {
    for (Path path : List.of(folder, folder.resolve("missing/a.jsonl"))) {
      assertThatThrownBy(() -> new FileSink(path).deliver(PARCELS))
          .hasMessageContaining("is no ordinary file");
    }
  }

  private String appendedTo(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("a.jsonl"), text);
    new FileSink(file).deliver(PARCELS);
    return Files.readString(file);
  }
}
