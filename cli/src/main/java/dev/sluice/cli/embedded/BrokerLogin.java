package dev.sluice.cli.embedded;

import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** The port and the password of one run of the embedded broker. */
record BrokerLogin(int port, String password) {
  static final String HOST = "127.0.0.1";

  static BrokerLogin generate(int port) {
    return new BrokerLogin(port, UUID.randomUUID().toString());
  }

  static BrokerLogin read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    return new BrokerLogin(Integer.parseInt(lines.get(0)), lines.get(1));
  }

  void write(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    Files.write(draft, List.of(Integer.toString(port), password));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  String address() {
    return HOST + ":" + port;
  }

  KafkaAccess access() {
    return new KafkaAccess(
        Setting.literal(address()),
        Map.of(
            "security.protocol", Setting.literal("SASL_PLAINTEXT"),
            "sasl.mechanism", Setting.literal("PLAIN"),
            "sasl.jaas.config", Setting.literal(loginModule() + ";")),
        0);
  }

  String serverJaas() {
    return loginModule() + " user_sluice=\"" + password + "\";";
  }

  /** Safe to print. */
  @Override
  public String toString() {
    return address();
  }

  private String loginModule() {
    return "%s required username=\"sluice\" password=\"%s\""
        .formatted(PlainLoginModule.class.getName(), password);
  }
}
