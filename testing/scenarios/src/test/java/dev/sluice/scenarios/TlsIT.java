package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Canal;
import dev.sluice.scenarios.kit.Certificate;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Both accounts require TLS, so no connection of theirs can be plain. */
class TlsIT {
  private static Certificate certificate;
  private static Server db;

  @BeforeAll
  static void start() throws Exception {
    certificate = Certificate.make("ip:127.0.0.1");
    db =
        Server.start(
            "--ssl-cert=" + certificate.certificate(),
            "--ssl-key=" + certificate.key(),
            "--ssl-ca=" + certificate.certificate());
    db.createUsers("t_user", 500);
  }

  @AfterAll
  static void stop() {
    db.close();
  }

  private static void require(String kind) {
    db.sql("ALTER USER reader@'127.0.0.1', writer@'127.0.0.1' REQUIRE " + kind);
  }

  private static String url(String server, Certificate trusted) {
    return server
        + "/?sslMode=VERIFY_IDENTITY&trustCertificateKeyStoreUrl=file:%s&trustCertificateKeyStorePassword=%s&clientCertificateKeyStoreUrl=file:%s&clientCertificateKeyStorePassword=%2$s"
            .formatted(trusted.store(), Certificate.PASSWORD, certificate.store());
  }

  private static Sluice sluice(String url) {
    return new Sluice(db, Sluice.users("t_user"))
        .account("source", url, "reader")
        .account("target", url, "writer");
  }

  private static void assertFollows(Sluice sluice) {
    sluice.start().awaitCalm();
    db.sql("UPDATE raw.t_user SET age = (age + 7) % 40");
    db.awaitUsers("t_user");
    assertThat(sluice.runLog()).doesNotContain(Certificate.PASSWORD);
  }

  @Test
  void withNoSettingTlsIsUsed() {
    require("SSL");
    try (Sluice sluice = sluice(db.database().url())) {
      assertFollows(sluice);
    }
  }

  @Test
  void theCanalServerTakesTheOptionsOfAUrl() {
    require("X509");
    String url = url(db.database().url(), certificate);
    try (Canal canal = new Canal(db, Map.of("SLUICE_SOURCE_ADDRESS", url));
        Sluice sluice = sluice(url).set("canal", canal.setting())) {
      assertFollows(sluice);
      assertThat(canal.process().output()).doesNotContain(Certificate.PASSWORD);
    }
  }

  @Test
  void aWrongCertificateIsRefusedWithTheCause() throws Exception {
    require("SSL");
    try (Sluice untrusted =
            sluice(url(db.database().url(), Certificate.make("dns:other.invalid")));
        Sluice misnamed =
            sluice(url("jdbc:mysql://localhost:" + db.database().port(), certificate))) {
      assertThat(untrusted.expect(2, "check"))
          .contains("trust anchors", "trustCertificateKeyStoreUrl")
          .doesNotContain(Certificate.PASSWORD);
      assertThat(misnamed.expect(2, "check"))
          .contains("localhost", "certificate for this host name");
    }
  }
}
