package dev.sluice.topology;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.pipeline.ScanLimits;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.problem.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WiringTest {
  private static final String JAAS =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"u\" password=\"%s\";";

  @Test
  void aSpelledOutSecretIsNotSentToACluster() {
    Pipeline pipeline =
        pipeline(
            "hunter2",
            Map.of(
                "sasl.jaas.config",
                new Setting(JAAS.formatted("hunter2")),
                "ssl.key.password",
                new Setting("hunter2"),
                "ssl.keystore.location",
                new Setting("k.p12")));

    assertThatThrownBy(() -> Wiring.forCluster(pipeline))
        .isInstanceOfSatisfying(Refusal.class, refusal -> assertThat(refusal.problems()).hasSize(3))
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void secretsByNameAreSentAsNames() throws IOException {
    Pipeline pipeline =
        pipeline("${PATH}", Map.of("sasl.jaas.config", new Setting(JAAS.formatted("${PATH}"))));

    assertThat(serialized(Wiring.forCluster(pipeline)))
        .contains("${PATH}")
        .doesNotContain(System.getenv("PATH"));
  }

  @Test
  void localModeKeepsASpelledOutSecretOutOfTheTopology() throws IOException {
    Pipeline pipeline = pipeline("hunter2", Map.of());

    Wiring wiring = Wiring.inProcess(() -> pipeline, pipeline.kafka());

    assertThat(
            serialized(
                SluiceTopology.build(wiring, 2, 1)
                    .get_bolts()
                    .get("write")
                    .get_bolt_object()
                    .get_serialized_java()))
        .doesNotContain("hunter2");
    assertThat(wiring.settings().target().password().value()).isEqualTo("hunter2");
  }

  @Test
  void theSpoutsPropertiesPrintWithoutSecrets() {
    assertThat(
            HiddenSecrets.in(Map.of("sasl.jaas.config", "hunter2", "client.id", "me")).toString())
        .contains("client.id=me")
        .doesNotContain("hunter2");
  }

  private static Pipeline pipeline(String password, Map<String, Setting> kafka) {
    Account account =
        new Account(new Setting("jdbc:mysql://db"), new Setting("u"), new Setting(password), 1);
    return new Pipeline(
        Path.of(""),
        "p",
        Path.of(""),
        account,
        account,
        new KafkaAccess(new Setting("k:9092"), kafka, 2),
        null,
        2,
        1,
        Retention.DEFAULT,
        List.of(),
        ScanLimits.DEFAULT,
        null,
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  private static String serialized(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toString(ISO_8859_1);
  }
}
