package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sandbox.Ports;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;

/** MIT's Kerberos server on loopback, with a realm of its own. */
public final class Kdc implements AutoCloseable {
  public static final String REALM = "SLUICE.TEST";

  private final Path home = Scratch.folder("kdc");
  private final Program process;

  public Kdc() {
    int port = Ports.reservePair();
    Scratch.write(
        configuration(),
        """
        [libdefaults]
        default_realm = %1$s
        dns_lookup_kdc = false
        udp_preference_limit = 1
        [realms]
        %1$s = {
          kdc = 127.0.0.1:%2$d
          kdc_listen = 127.0.0.1:%2$d
          kdc_tcp_listen = 127.0.0.1:%2$d
          database_name = %3$s/principals
          key_stash_file = %3$s/stash
        }
        """
            .formatted(REALM, port, home));
    complete("kdb5_util create -s -P master");
    process = run("krb5kdc -n");
    Wait.until("the KDC listens")
        .ignoreExceptions()
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
  }

  public Path configuration() {
    return home.resolve("krb5.conf");
  }

  /** Points a JVM, and those that it starts, at this realm. */
  public Map<String, String> environment() {
    return Map.of("JAVA_TOOL_OPTIONS", "-Djava.security.krb5.conf=" + configuration());
  }

  public void addPrincipal(String name) {
    complete("kadmin.local addprinc -randkey " + name);
  }

  /** Gives the principal a new key, which voids its earlier keytabs. */
  public Path newKeytab(String principal, String file) {
    complete("kadmin.local ktadd -k " + file + " " + principal);
    return home.resolve(file);
  }

  @Override
  public void close() {
    process.kill();
  }

  private void complete(String command) {
    Program program = run(command);
    assertThat(program.awaitExit()).as(program.output()).isZero();
  }

  private Program run(String command) {
    String file = configuration().toString();
    return new Program(
        home.resolve("kdc.log"),
        Map.of("KRB5_CONFIG", file, "KRB5_KDC_PROFILE", file),
        new ProcessBuilder("sh", "-c", "PATH=$PATH:/usr/sbin; exec " + command)
            .directory(home.toFile()));
  }
}
