package dev.sluice.core.pipeline;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database server and the account to use on it.
 *
 * @param url {@code jdbc:mysql://host:port}, with any Connector/J options
 * @param user the account's name
 * @param password its password
 * @param line where the pipeline file gives it
 */
public record Account(Setting url, Setting user, Setting password, int line)
    implements Serializable {
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:mysql://(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::(\\d{1,5}))?(?:/[^?]*)?(?:\\?.*)?");

  public static Account of(String url, String user, String password) {
    return new Account(Setting.literal(url), Setting.literal(user), Setting.literal(password), 0);
  }

  /** Whether a URL names exactly one server. */
  public static boolean isUrl(String url) {
    return URL.matcher(url).matches();
  }

  public String host() {
    return parts().group(1);
  }

  public int port() {
    String port = parts().group(2);
    return port == null ? 3306 : Integer.parseInt(port);
  }

  /** Safe to print. */
  @Override
  public String toString() {
    return user.value() + "@" + host() + ":" + port();
  }

  private Matcher parts() {
    Matcher parts = URL.matcher(url.value());
    if (!parts.matches()) {
      throw new Refusal("A database URL is malformed.", "Write it as jdbc:mysql://HOST:PORT.");
    }
    return parts;
  }
}
