package dev.sluice.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONReader;
import dev.sluice.elasticsearch.ElasticsearchStore;
import dev.sluice.hbase.HBaseSettings;
import dev.sluice.store.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PublishedKeysTest {
  private static final Path DOCS = Path.of("../../docs");

  static Stream<Arguments> sections() {
    return Stream.of(
        arguments(List.of(), PipelineFile.KEYS),
        arguments(List.of("properties", "kafka"), ServerSections.KAFKA_KEYS),
        arguments(List.of("properties", "canal"), ServerSections.CANAL_KEYS),
        arguments(List.of("properties", "elasticsearch"), ElasticsearchStore.KEYS),
        arguments(List.of("properties", "hbase"), HBaseSettings.KEYS),
        arguments(List.of("properties", "redis"), Endpoint.KEYS),
        arguments(List.of("properties", "retention"), PipelineFile.RETENTION_KEYS),
        arguments(List.of("properties", "scans"), ScanSection.KEYS),
        arguments(List.of("$defs", "account"), ServerSections.ACCOUNT_KEYS),
        arguments(List.of("$defs", "audit"), PipelineFile.AUDIT_KEYS),
        arguments(List.of("$defs", "http"), HttpSection.KEYS),
        arguments(List.of("$defs", "inserter"), TableApis.INSERTER_KEYS),
        arguments(List.of("$defs", "table"), TableEntries.KEYS));
  }

  @ParameterizedTest
  @MethodSource("sections")
  void theSchemaAndTheReferenceHaveTheKeysOfTheReader(List<String> path, List<String> keys)
      throws IOException {
    JSONObject section =
        JSON.parseObject(
            Files.readString(DOCS.resolve("pipeline.schema.json")),
            JSONReader.Feature.DisableReferenceDetect);
    for (String step : path) {
      section = section.getJSONObject(step);
    }

    assertThat(section.getJSONObject("properties").keySet()).containsExactlyElementsOf(keys);
    assertThat(section.getBoolean("additionalProperties")).isFalse();
    assertThat(Files.readString(DOCS.resolve("configuration.md")))
        .contains(keys.stream().map(key -> "| `" + key + "` |").toList());
  }
}
