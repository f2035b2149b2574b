package dev.sluice.core.pipeline;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import dev.sluice.core.problem.Refusal;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database server and the account to use on it.
 *
 * @param url {@code jdbc:mysql://host:port}, or for a target also {@code
 *     jdbc:postgresql://host:port/database}, with any options of the driver. It may list several
 *     hosts that stand in for each other.
 * @param user the account's name
 * @param password its password
 * @param line where the pipeline file gives it
 */
public record Account(Setting url, Setting user, Setting password, int line)
    implements Serializable {
  private static final String HOST = "(?:\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::\\d{1,5})?";

  /** The kinds of database. A source is always MySQL, which stands for MariaDB too. */
  public enum Kind {
    MYSQL("jdbc:mysql://", 3306, "(?:/[^?]*)?"),
    POSTGRESQL("jdbc:postgresql://", 5432, "/[^/?]+");

    private final String scheme;
    private final int port;
    private final Pattern url;

    Kind(String scheme, int port, String path) {
      this.scheme = scheme;
      this.port = port;
      this.url =
          Pattern.compile(scheme + "(" + HOST + "(?:," + HOST + "){0,15})(" + path + "(?:\\?.*)?)");
    }

    /** By the start of a URL, which may be malformed. */
    public static Kind of(String url) {
      return url.startsWith(POSTGRESQL.scheme) ? POSTGRESQL : MYSQL;
    }
  }

  public static Account of(String url, String user, String password) {
    return new Account(Setting.literal(url), Setting.literal(user), Setting.literal(password), 0);
  }

  /** Whether it is the URL of a MySQL server. */
  public static boolean isUrl(String url) {
    return Kind.of(url) == Kind.MYSQL && isTargetUrl(url);
  }

  /** Whether it is the URL of any kind of database. */
  public static boolean isTargetUrl(String url) {
    try {
      return Kind.of(url).url.matcher(url).matches()
          && of(url, "", "").hosts().stream().allMatch(host -> host.getPort() > 0);
    } catch (IllegalArgumentException portOutOfRange) {
      return false;
    }
  }

  public Kind kind() {
    return Kind.of(url.value());
  }

  /** In the order of the URL. */
  public List<HostAndPort> hosts() {
    return Splitter.on(',')
        .splitToStream(parts().group(1))
        .map(host -> HostAndPort.fromString(host).withDefaultPort(kind().port))
        .toList();
  }

  /** The URL with just one of its hosts. */
  public String urlOf(HostAndPort host) {
    return kind().scheme + host + parts().group(2);
  }

  /** Safe to print. */
  @Override
  public String toString() {
    return user.value() + "@" + Joiner.on(',').join(hosts());
  }

  private Matcher parts() {
    Matcher parts = kind().url.matcher(url.value());
    if (!parts.matches()) {
      throw new Refusal(
          "A database URL is malformed.",
          "Write it as jdbc:mysql://HOST:PORT, or for a target also as jdbc:postgresql://HOST:PORT/DATABASE.");
    }
    return parts;
  }
}
