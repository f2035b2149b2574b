package dev.sluice.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.hbase.HBaseAccess;
import dev.sluice.hbase.HBaseOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HBaseEntriesTest {
  private static final String SITE = "hbase: {site: s.xml}";
  private static final String SIGNED = "hbase: {site: s.xml, principal: p, keytab: \"${KEYTAB}\"}";
  private static final String PLAIN = "{from: a.t, to: hbase:t}";

  @TempDir Path folder;

  @Test
  void anEntryCarriesItsSettingsAsWrittenAndItsCountersAsRules() throws IOException {
    TableEntry entry =
        entry(SIGNED, "{from: a.t, to: hbase:ns:t, family: f, cells: x, counters: {n: x + 1}}");

    HBaseOptions options =
        new HBaseOptions(new HBaseAccess("s.xml", "p", "${KEYTAB}"), "f", List.of("x"));
    Sink sink = Sink.of("hbase", "ns:t", options);
    assertThat(entry.sink()).isEqualTo(sink);
    assertThat(StoredJson.write(sink))
        .contains(
            """
   {"hbase":{"access":{"keytab":"${KEYTAB}","principal":"p","site":"s.xml"},"cells":["x"],"family":"f"},"kind":"HBASE","name":"ns:t"}""");
    assertThat(StoredJson.read(StoredJson.write(sink), Sink.class)).isEqualTo(sink);
    assertThat(entry.rules().set()).containsExactly(new Rule("_count:n", "x + 1"));
  }

  @Test
  void theMirrorFollowsTheTableAndTheFamilyButNotTheKeytab() throws IOException {
    assertThat(entry(SITE, PLAIN).to())
        .isEqualTo(entry(SIGNED, PLAIN).to())
        .isNotEqualTo(entry(SITE, "{from: a.t, to: hbase:u}").to())
        .isNotEqualTo(entry(SITE, "{from: a.t, to: hbase:t, family: f}").to());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lanes: 1                    | {from: a.t, to: hbase:t}                      | the file names no HBase
          hbase: {site: s, keytab: k} | {from: a.t, to: hbase:t}                      | hbase has no principal
          hbase: {site: s}            | {from: a.t, to: hbase:hbase:meta}             | does not name an HBase table
          hbase: {site: s}            | {from: a.t*, to: hbase:t}                     | Shards cannot be merged
          hbase: {site: s}            | {from: a.t, to: hbase:t, family: a b}         | family is not one word
          hbase: {site: s}            | {from: a.t, to: hbase:t, cells: []}           | cells is empty
          hbase: {site: s}            | {from: a.t, to: hbase:t, counters: {a.b: x}}  | counter is not one word
          hbase: {site: s}            | {from: a.t, to: b.t, counters: {n: x}}        | counters needs hbase:TABLE
          hbase: {site: s} | {from: a.t, to: hbase:t}, {from: a.u, to: hbase:default:t} | share an HBase table
          hbase: {site: s} | {from: a.t, to: hbase:t}, {from: a.u, to: hbase:t_counts}  | share an HBase table
          """)
  void refuses(String section, String entries, String cause) throws IOException {
    assertThat(read(section, entries).problems()).singleElement().asString().contains(cause);
  }

  private TableEntry entry(String section, String entry) throws IOException {
    return read(section, entry).orRefuse().tables().get(0);
  }

  private PipelineFile.Reading read(String section, String entries) throws IOException {
    String text =
        """
        name: p
        source: {url: "jdbc:mysql://db:3306", user: r}
        target: {url: "jdbc:mysql://db:3306", user: w}
        %s
        tables: [%s]
        """
            .formatted(section, entries);
    return PipelineFile.read(
        Files.writeString(folder.resolve("pipeline.yml"), text),
        new Variables(Map.of("KEYTAB", "/k"), true));
  }
}
