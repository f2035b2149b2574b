package dev.sluice.sandbox;

/** The private server could not be found, started or spoken to. */
public final class SandboxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SandboxException(String message) {
    super(message);
  }

  SandboxException(String message, Exception cause) {
    super(message + ": " + cause.getMessage(), cause);
  }
}
