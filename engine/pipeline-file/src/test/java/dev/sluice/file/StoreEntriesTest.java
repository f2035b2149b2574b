package dev.sluice.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.TableEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreEntriesTest {
  private static final String SERVERS =
      """
      name: p
      source: {url: "jdbc:mysql://db:3306", user: r}
      target: {url: "jdbc:mysql://db:3306", user: w}
      """;

  @TempDir Path folder;

  @Test
  void aSinkHoldsOnlyTheNamesOfItsSecretsAndKeepsItsMirrorOnAnotherServer() throws IOException {
    String entries =
        "{from: a.t, to: elasticsearch:t}, {from: a.t, to: 'redis:t:{id}', format: JSON}";
    List<TableEntry> secured =
        read(
                "elasticsearch: {url: 'https://a/es/', api-key: '${SECRET}'}\nredis: {url: 'rediss://a:1/2', password: '${SECRET}'}",
                entries)
            .orRefuse()
            .tables();
    List<TableEntry> open =
        read("elasticsearch: {url: 'http://b:9200'}\nredis: {url: 'redis://my_cache'}", entries)
            .orRefuse()
            .tables();

    assertThat(secured)
        .map(entry -> StoredJson.write(entry.sink()))
        .allSatisfy(json -> assertThat(json).contains("${SECRET}").doesNotContain("hunter2"));
    assertThat(secured).map(TableEntry::to).isEqualTo(open.stream().map(TableEntry::to).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      lanes: 1                                             | {from: a.t, to: elasticsearch:t}          | names no Elasticsearch
      elasticsearch: {url: 'http://a'}                     | {from: a.t, to: elasticsearch:Users}      | does not name an index
      elasticsearch: {url: 'http://a'}                     | {from: a.t, to: 'elasticsearch:a,b/../*'} | does not name an index
      elasticsearch: {url: 'http://a'}                     | {from: a.t*, to: elasticsearch:t}         | Shards cannot be merged
      elasticsearch: {url: 'a:9200'}                       | {from: a.t, to: elasticsearch:t}          | is not the URL
      elasticsearch: {url: 'http://u:hunter2@a'}           | {from: a.t, to: elasticsearch:t}          | is not the URL
      elasticsearch: {url: 'http://u:hunter2@${SECRET}'}   | {from: a.t, to: elasticsearch:t}          | is not the URL
      elasticsearch: {url: 'http://a', api-key: hunter2}   | {from: a.t, to: elasticsearch:t}          | is spelled out
      elasticsearch: {url: 'http://a', user: u}            | {from: a.t, to: elasticsearch:t}          | has no password
      elasticsearch: {url: 'http://a', user: u, api-key: '${SECRET}'} | {from: a.t, to: elasticsearch:t} | does not go with user
      elasticsearch: {url: 'http://a'} | {from: a.t, to: elasticsearch:t}, {from: a.u, to: elasticsearch:t} | share an index
      lanes: 1                                             | {from: a.t, to: 'redis:t:{id}'}           | names no Redis
      redis: {url: 'redis://a', password: 'hunter2${SECRET}'} | {from: a.t, to: 'redis:t:{id}'}        | is spelled out
      redis: {url: 'redis://a/x'}                          | {from: a.t, to: 'redis:t:{id}'}           | is not the URL
      redis: {url: 'redis://a'}                            | {from: a.t, to: 'redis:t:*'}              | names no column
      redis: {url: 'redis://a'}                            | {from: a.t, to: 'redis:{a}:{b}'}          | has only columns
      redis: {url: 'redis://a'}                            | {from: a.t, to: 'redis:t:{a}-{b}'}        | is not a pattern
      redis: {url: 'redis://a'}                            | {from: a.t, to: 'redis:t:${id}'}          | is not a pattern
      redis: {url: 'redis://a'}                            | {from: a.t, to: 'redis://a/{id}'}         | is not a pattern
      redis: {url: 'redis://a'}                            | {from: a.t, to: 'redis:t:{id}', format: text} | is not hash or json
      redis: {url: 'redis://a'} | {from: a.t, to: 'redis:t:{id}'}, {from: a.u, to: 'redis:t:u{id}'}    | could give the same key
      lanes: 1                                             | {from: a.t, to: b.t, format: json}        | needs log or redis:PATTERN
      lanes: 1                                             | {from: a.t, to: log:stderr}               | does not name a file
      lanes: 1                                             | {from: a.t, to: log:a.txt, format: text}  | is not json
      """)
  void refuses(String section, String entries, String cause) throws IOException {
    assertThat(read(section, entries).problems())
        .singleElement()
        .asString()
        .contains(cause)
        .doesNotContain("hunter2");
  }

  private PipelineFile.Reading read(String sections, String entries) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("stores.yml"), SERVERS + sections + "\ntables: [" + entries + "]");
    return PipelineFile.read(file, new Variables(Map.of("SECRET", "hunter2"), true));
  }
}
