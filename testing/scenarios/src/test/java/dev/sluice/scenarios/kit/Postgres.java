package dev.sluice.scenarios.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.sandbox.PrivatePostgres;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.sql.Connection;

/**
 * A real PostgreSQL, in a time zone of its own. It takes only TLS, and has the account writer,
 * which may create schemas.
 */
public final class Postgres implements Oracle, AutoCloseable {
  private final PrivatePostgres server =
      PrivatePostgres.start(
          Scratch.folder("postgres").resolve("server.log"), "fsync=off", "timezone=Asia/Kathmandu");
  private final Certificate certificate;

  public Postgres() throws IOException, GeneralSecurityException {
    certificate = Certificate.make("ip:127.0.0.1");
    sql(
        "CREATE ROLE writer LOGIN PASSWORD '"
            + Server.PASSWORD
            + "'; GRANT CREATE ON DATABASE postgres TO writer");
    sql("ALTER SYSTEM SET ssl = on");
    server.install("server.crt", Files.readString(certificate.certificate()));
    server.install("server.key", Files.readString(certificate.key()));
    server.install("pg_hba.conf", "hostssl all all 127.0.0.1/32 scram-sha-256\n");
    server.crash();
    server.start();
  }

  /** With the options that check the server's certificate. */
  public String url() {
    return server.url()
        + "?sslmode=verify-full&sslrootcert="
        + URLEncoder.encode(certificate.certificate().toString(), UTF_8);
  }

  public PrivatePostgres server() {
    return server;
  }

  public void sql(String script) {
    server.execute(script);
  }

  @Override
  public Connection connect() {
    return server.connect();
  }

  @Override
  public void close() {
    server.close();
  }
}
