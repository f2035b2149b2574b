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
 * @param url {@code jdbc:mysql://host:port}, or several hosts that stand in for each other, with
 *     any Connector/J options
 * @param user the account's name
 * @param password its password
 * @param line where the pipeline file gives it
 */
public record Account(Setting url, Setting user, Setting password, int line)
    implements Serializable {
  private static final String SCHEME = "jdbc:mysql://";
  private static final String HOST = "(?:\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::\\d{1,5})?";
  private static final Pattern URL =
      Pattern.compile(SCHEME + "(" + HOST + "(?:," + HOST + "){0,15})((?:/[^?]*)?(?:\\?.*)?)");

  public static Account of(String url, String user, String password) {
    return new Account(Setting.literal(url), Setting.literal(user), Setting.literal(password), 0);
  }

  public static boolean isUrl(String url) {
    try {
      return URL.matcher(url).matches()
          && of(url, "", "").hosts().stream().allMatch(host -> host.getPort() > 0);
    } catch (IllegalArgumentException portOutOfRange) {
      return false;
    }
  }

  /** In the order of the URL. */
  public List<HostAndPort> hosts() {
    return Splitter.on(',')
        .splitToStream(parts().group(1))
        .map(host -> HostAndPort.fromString(host).withDefaultPort(3306))
        .toList();
  }

  /** The URL with just one of its hosts. */
  public String urlOf(HostAndPort host) {
    return SCHEME + host + parts().group(2);
  }

  /** Safe to print. */
  @Override
  public String toString() {
    return user.value() + "@" + Joiner.on(',').join(hosts());
  }

  private Matcher parts() {
    Matcher parts = URL.matcher(url.value());
    if (!parts.matches()) {
      throw new Refusal("A database URL is malformed.", "Write it as jdbc:mysql://HOST:PORT.");
    }
    return parts;
  }
}
