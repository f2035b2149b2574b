package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;

/** A self-signed certificate, as a PKCS12 store for Java and as PEM files for a server. */
public record Certificate(Path folder) {
  public static final String PASSWORD = "store-Pw";

  /** Takes the name that it is for, such as {@code ip:127.0.0.1}. */
  public static Certificate make(String name) throws IOException, GeneralSecurityException {
    Certificate made = new Certificate(Scratch.folder("certificate"));
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "own",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=" + name.replace(':', '-'),
                "-ext",
                "san=" + name,
                "-ext",
                "bc=ca:true",
                "-keystore",
                made.store().toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.onExit().join().exitValue()).isZero();
    KeyStore store = KeyStore.getInstance(made.store().toFile(), PASSWORD.toCharArray());
    writePem(made.certificate(), "CERTIFICATE", store.getCertificate("own").getEncoded());
    writePem(made.key(), "PRIVATE KEY", store.getKey("own", PASSWORD.toCharArray()).getEncoded());
    return made;
  }

  public Path store() {
    return folder.resolve("store.p12");
  }

  public Path certificate() {
    return folder.resolve("cert.pem");
  }

  public Path key() {
    return folder.resolve("key.pem");
  }

  private static void writePem(Path file, String kind, byte[] bytes) {
    Scratch.write(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes)));
  }
}
