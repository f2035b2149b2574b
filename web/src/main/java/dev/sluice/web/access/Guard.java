package dev.sluice.web.access;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.web.api.ApiError;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.security.RouteRole;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps out other web sites, and callers without the token. */
public final class Guard {
  /** Marks a route that returns no rows and changes nothing. Every other route needs the token. */
  public enum Open implements RouteRole {
    TO_ALL
  }

  private static final String BEARER = "Bearer ";
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
              + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
          "X-Content-Type-Options",
          "nosniff",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private final HttpAccess access;
  private final @Nullable Token token;

  public Guard(HttpAccess access, @Nullable Token token) {
    this.access = access;
    this.token = token;
  }

  /** For every request. */
  public void checkSite(Context context) {
    HEADERS.forEach(context::header);
    String host = Objects.requireNonNullElse(context.host(), "localhost").toLowerCase(Locale.ROOT);
    if (!isOurs(HostAndPort.fromString(host).getHost())) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          "Sluice does not answer to the name " + host + ".",
          "Use its IP address, or add the name to http.hosts in the pipeline file.");
    }
    if (comesFromAnotherSite(context, host)) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          "The request comes from another web site.",
          "Call the API from a program; behind a proxy, pass the Host header on unchanged.");
    }
  }

  /** For every request that has a route. */
  public void checkToken(Context context) {
    String offered = Objects.requireNonNullElse(context.header("Authorization"), "");
    if (token == null
        || context.routeRoles().contains(Open.TO_ALL)
        || (offered.regionMatches(true, 0, BEARER, 0, BEARER.length())
            && token.matches(offered.substring(BEARER.length()).strip()))) {
      return;
    }
    context.header("WWW-Authenticate", "Bearer");
    throw new ApiError(
        HttpStatus.UNAUTHORIZED,
        offered.isEmpty() ? "This needs the token." : "The token is wrong.",
        "Send `Authorization: Bearer TOKEN`, with the token that ends the dashboard's link.");
  }

  /**
   * Guards against DNS rebinding: another site can point its own host name at this machine, but
   * cannot own an IP address.
   */
  private boolean isOurs(String name) {
    return name.equals("localhost")
        || InetAddresses.isInetAddress(name)
        || name.equals(access.host())
        || access.hosts().contains(name);
  }

  /** Another site may link to the dashboard's page, which holds no data, and to nothing else. */
  private static boolean comesFromAnotherSite(Context context, String host) {
    String origin = context.header("Origin");
    if (origin != null) {
      return !origin.equalsIgnoreCase("http://" + host)
          && !origin.equalsIgnoreCase("https://" + host);
    }
    String site = Objects.requireNonNullElse(context.header("Sec-Fetch-Site"), "none");
    return !site.equals("none") && !site.equals("same-origin") && !context.path().equals("/");
  }
}
