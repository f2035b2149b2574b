package dev.sluice.database;

import com.google.common.base.Throwables;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Problem;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLHandshakeException;

/** Says why a server could not be signed in to, and what mends that. */
public final class SignInErrors {
  private static final int TLS_REQUIRED = 3159;

  private SignInErrors() {}

  public static Problem explain(String role, Account account, DatabaseException failure) {
    String cause =
        String.valueOf(Throwables.getRootCause(failure).getMessage())
            .lines()
            .findFirst()
            .orElse("");
    if (failure.errors().signInDenied(failure)) {
      return new Problem(
          account.line(),
          "The " + role + " denied access to " + account + ".",
          "Check the user and the password, and that the account may connect from this host. If it requires TLS or a client certificate, check those options of the url.");
    }
    return new Problem(
        account.line(),
        "Cannot connect to the " + role + " database as " + account + " (" + cause + ").",
        isAboutTls(failure)
            ? "Check the url's "
                + failure.errors().tlsOptions()
                + ", and that the server has TLS with a certificate for this host name."
            : "Check the url, and that the server is running and can be reached from here.");
  }

  public static boolean isAboutTls(DatabaseException failure) {
    return failure.code() == TLS_REQUIRED
        || Throwables.getCausalChain(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof GeneralSecurityException
                        || cause instanceof SSLHandshakeException
                        || String.valueOf(cause.getMessage()).matches("(?s).*\\bSSL\\b.*"));
  }
}
