package dev.sluice.store;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.problem.Refusal;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/**
 * How to reach a store's server. Each part is as written, or empty, and the process that connects
 * resolves its variables. It is stored with each plan, so a secret is only ever a variable's name.
 *
 * @param section the key at the top of the pipeline file that gives it
 * @param ca the path of the certificates to trust in place of Java's own, in PEM
 */
public record Endpoint(String section, String url, String user, String password, String ca) {
  public static final List<String> KEYS = List.of("url", "user", "password", "ca");

  private static final Pattern URL =
      Pattern.compile(
          "([A-Za-z]+)://(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::([1-9]\\d{0,4}))?((?:/[\\w.~-]+)*)/?");

  /**
   * A resolved url.
   *
   * @param scheme in lower case
   * @param path empty, or with a slash at its start and none at its end
   */
  public record Address(String scheme, HostAndPort server, String path) {
    /** Safe to print. */
    @Override
    public String toString() {
      return scheme + "://" + server + path;
    }
  }

  /**
   * The urls that a store takes.
   *
   * @param secure the scheme with TLS
   * @param path a pattern for the {@link Address#path}
   */
  public record Urls(String plain, String secure, String path, String example) {
    Optional<Address> parse(String url) {
      Matcher parts = URL.matcher(url.strip());
      if (!parts.matches()
          || (parts.group(3) != null && Integer.parseInt(parts.group(3)) > 65_535)) {
        return Optional.empty();
      }
      return Optional.of(
              new Address(
                  parts.group(1).toLowerCase(Locale.ROOT),
                  HostAndPort.fromString(
                      parts.group(2) + (parts.group(3) == null ? "" : ":" + parts.group(3))),
                  parts.group(4)))
          .filter(
              address ->
                  List.of(plain, secure).contains(address.scheme) && address.path.matches(path));
    }

    String remedy() {
      return "Write it as %s, with %s:// for TLS. Give an account under user and password."
          .formatted(example, secure);
    }
  }

  /** Reads {@link #KEYS}. A part that has a problem is left empty. */
  public static Endpoint read(String section, Written.Keys keys, Urls urls) {
    String url =
        keys.required("url", urls.example)
            .flatMap(
                value ->
                    value
                        .setting()
                        .flatMap(
                            setting ->
                                (setting.variables().isEmpty()
                                        ? urls.parse(setting.written()).isPresent()
                                        : !setting.written().matches("(?s).*[@?].*"))
                                    ? Optional.of(setting.written())
                                    : value.refuse(
                                        value.name() + " is not the URL of one server.",
                                        urls.remedy())))
            .orElse("");
    return new Endpoint(
        section, url, plain(keys, "user"), secret(keys, "password"), plain(keys, "ca"));
  }

  /** The name of the variable that holds a secret, as it is written, or nothing. */
  public static String secret(Written.Keys keys, String key) {
    return keys.optional(key)
        .flatMap(
            value ->
                value
                    .setting()
                    .flatMap(
                        setting ->
                            setting.written().matches("\\$\\{[A-Za-z_]\\w*}")
                                ? Optional.of(setting.written())
                                : value.refuse(
                                    value.name()
                                        + " is spelled out, and Sluice would store it where others can read it.",
                                    "Put it in an environment variable, and write \"${NAME}\" here.")))
        .orElse("");
  }

  /** With this process's variables. */
  public Address address(Urls urls) {
    Address address =
        urls.parse(new Setting(url).value())
            .orElseThrow(
                () -> new Refusal(section + ".url is not the URL of one server.", urls.remedy()));
    if (!ca.isEmpty() && !address.scheme.equals(urls.secure)) {
      throw new Refusal(
          section + " has a ca, and its url does not ask for TLS.",
          "Start the url with " + urls.secure + "://, or remove ca.");
    }
    return address;
  }

  /** The certificates of {@code ca}, or none where Java's own are trusted. */
  public List<Certificate> trusted() {
    if (ca.isEmpty()) {
      return List.of();
    }
    File file = new File(new Setting(ca).value()).getAbsoluteFile();
    try (InputStream pem = new FileInputStream(file)) {
      List<Certificate> certificates =
          List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      if (certificates.isEmpty()) {
        throw new IOException("empty");
      }
      return certificates;
    } catch (IOException | GeneralSecurityException e) {
      throw new Refusal(
          section + ".ca names " + file + ", from which this process can read no certificate.",
          "Name a PEM file. On a cluster, every worker needs the file too.");
    }
  }

  /** TLS that trusts just these certificates, or Java's own if there are none. */
  public static SSLContext trusting(List<Certificate> certificates) {
    try {
      if (certificates.isEmpty()) {
        return SSLContext.getDefault();
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate : certificates) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      return tls;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A failure to reach the server, in one line. */
  public Refusal unreachable(Address address, Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String reason = Objects.toString(root.getMessage(), "").lines().findFirst().orElse("");
    boolean tls =
        Throwables.getCausalChain(failure).stream().anyMatch(SSLException.class::isInstance);
    return new Refusal(
        "%s cannot be reached (%s%s)."
            .formatted(
                address, root.getClass().getSimpleName(), reason.isEmpty() ? "" : ": " + reason),
        tls
            ? "Check that it speaks TLS, that its certificate has this host's name, and that %s.ca holds the certificate's issuer."
                .formatted(section)
            : "Check that it runs, and that %s.url has its address and the right scheme."
                .formatted(section));
  }

  private static String plain(Written.Keys keys, String key) {
    return keys.optional(key).flatMap(Written::setting).map(Setting::written).orElse("");
  }
}
