package dev.sluice.binlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.alibaba.otter.canal.protocol.SecurityUtil;
import com.alibaba.otter.canal.server.embedded.CanalServerWithEmbedded;
import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.Optional;
import java.util.UUID;

/** What a client must give. There is always a password: a configured one, or a generated one. */
final class Credentials {
  private static final String HASH_KEY = "canal.passwd";

  private final String user;
  private final String passwordHash;
  private final Optional<Path> passwordFile;

  private Credentials(String user, String passwordHash, Optional<Path> passwordFile) {
    this.user = user;
    this.passwordHash = passwordHash;
    this.passwordFile = passwordFile;
  }

  static Credentials read(PropertyFile file, Path state) {
    String user = file.text("canal.user", "");
    String password = file.text("canal.password", "");
    String hash = file.text(HASH_KEY, "");
    if (!password.isEmpty()) {
      return new Credentials(user, hash(password), Optional.empty());
    }
    if (hash.isEmpty()) {
      Path path = state.resolve("canal.password");
      return new Credentials(user, hash(keptOrGenerated(state, path)), Optional.of(path));
    }
    if (!hash.matches("\\p{XDigit}{40}")) {
      throw file.invalid(HASH_KEY, "is no hash", "Give the password itself as canal.password.");
    }
    return new Credentials(user, hash, Optional.empty());
  }

  /** Where the password is, if it was generated. */
  Optional<Path> passwordFile() {
    return passwordFile;
  }

  void applyTo(CanalServerWithEmbedded server) {
    server.setUser(user);
    server.setPasswd(passwordHash);
  }

  /**
   * A new password goes to a temporary file, which only its owner can read, and which is then moved
   * into place.
   */
  private static String keptOrGenerated(Path folder, Path path) {
    try {
      String kept = Files.exists(path) ? Files.readString(path).strip() : "";
      if (!kept.isEmpty()) {
        return kept;
      }
      String generated = UUID.randomUUID().toString().replace("-", "");
      Path draft = Files.createTempFile(Files.createDirectories(folder), "canal", "");
      Files.move(Files.writeString(draft, generated + "\n"), path, REPLACE_EXISTING);
      return generated;
    } catch (IOException e) {
      throw new Refusal(
          "No client password can be kept in " + path + " (" + e + ").",
          "Set CANAL_PASSWORD, or point CANAL_LOGS at a folder of your own.");
    }
  }

  private static String hash(String password) {
    try {
      return SecurityUtil.scrambleGenPass(password.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-1.", e);
    }
  }
}
