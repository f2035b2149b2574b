package dev.sluice.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The secret that the API asks for. */
public final class Token {
  private static final String FILE = "http-token";

  private final String text;

  public Token(String text) {
    this.text = text;
  }

  public static boolean isKeptIn(Path dataDir) {
    return Files.exists(dataDir.resolve(FILE));
  }

  /** The token of a data-dir, made on first use. To make it, the caller must hold the folder. */
  public static Token keptIn(Path dataDir) {
    Path file = dataDir.resolve(FILE);
    try {
      if (!isKeptIn(dataDir)) {
        byte[] secret = new byte[16];
        new SecureRandom().nextBytes(secret);
        // Only its owner can read a temporary file, and the move is atomic.
        Path draft = Files.createTempFile(dataDir, FILE, ".draft");
        Files.writeString(draft, HexFormat.of().formatHex(secret) + "\n");
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      }
      String text = Files.readString(file).strip();
      if (text.length() < 16) {
        throw new Refusal(file + " holds no token.", "Delete it, and a new one is made.");
      }
      return new Token(text);
    } catch (IOException e) {
      throw new Refusal(
          "The token in " + file + " cannot be used (" + e + ").",
          "Name a data-dir that you own, or set http.token.");
    }
  }

  /** Compares in constant time. */
  boolean matches(String offered) {
    return MessageDigest.isEqual(offered.getBytes(UTF_8), text.getBytes(UTF_8));
  }

  /**
   * The token as a URL fragment, for the dashboard's link. Browsers do not send fragments, so no
   * access log holds it.
   */
  public String fragment() {
    return "#token=" + URLEncoder.encode(text, UTF_8);
  }

  @Override
  public String toString() {
    return "(hidden)";
  }
}
