package dev.sluice.cli.running;

import dev.sluice.cli.embedded.DataDir;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.planning.check.Lineup;
import dev.sluice.web.WebServer;
import dev.sluice.web.access.Token;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts a pipeline's HTTP server, unless its file turns that off. */
public final class Http {
  private Http() {}

  /** For a process that holds the data-dir. */
  static @Nullable WebServer serve(Lineup lineup, DataDir held) {
    return serve(lineup, () -> Token.keptIn(held.path()));
  }

  /** For a bridge, which does not lock its data-dir, since standby bridges share it. */
  public static @Nullable WebServer serve(Lineup lineup) {
    return serve(lineup, () -> sharedToken(lineup.get().dataDir()));
  }

  private static @Nullable WebServer serve(Lineup lineup, Supplier<Token> generated) {
    HttpAccess access = lineup.get().http();
    if (access == null) {
      return null;
    }
    if (!access.needsToken()) {
      return WebServer.start(lineup, access, null);
    }
    Setting given = access.token();
    return WebServer.start(
        lineup, access, given == null ? generated.get() : new Token(given.value()));
  }

  private static Token sharedToken(Path folder) {
    if (Token.isKeptIn(folder)) {
      return Token.keptIn(folder);
    }
    try (DataDir held = DataDir.lock(folder)) {
      return Token.keptIn(held.path());
    }
  }
}
