package dev.sluice.core.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the dashboard and the API are served, and to whom.
 *
 * @param host the address to listen on
 * @param port the port to listen on
 * @param portIsFixed false where the next free port will do
 * @param hosts further names by which it may be reached, in lower case
 * @param needsToken whether the API asks for a token
 * @param token absent for one that is generated into the data-dir
 * @param editsRules whether the dashboard may write rules into the file, and apply them
 * @param line where the pipeline file gives it
 */
public record HttpAccess(
    String host,
    int port,
    boolean portIsFixed,
    List<String> hosts,
    boolean needsToken,
    @Nullable Setting token,
    boolean editsRules,
    int line) {
  public static final HttpAccess DEFAULT =
      new HttpAccess("127.0.0.1", 8087, false, List.of(), true, null, false, 0);
}
