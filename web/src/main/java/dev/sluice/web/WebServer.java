package dev.sluice.web;

import com.google.common.net.HostAndPort;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.web.access.Token;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a pipeline over HTTP. The port is taken at once, but the server behind it starts only when
 * the first caller is waiting there, so it costs a pipeline nothing until someone looks.
 */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

  private final Supplier<Pipeline> pipeline;
  private final HttpAccess access;
  private final @Nullable Token token;
  private final ServerSocketChannel channel;
  private final Thread doorbell = new Thread(this::serveWhenAsked, "http-start");
  private @Nullable Site site;

  private WebServer(Supplier<Pipeline> pipeline, HttpAccess access, @Nullable Token token) {
    this.pipeline = pipeline;
    this.access = access;
    this.token = token;
    this.channel = Listener.bind(access);
  }

  /**
   * Takes the port.
   *
   * @param pipeline gives the entries that run at the moment
   * @param token absent where the API asks for none
   */
  public static WebServer start(
      Supplier<Pipeline> pipeline, HttpAccess access, @Nullable Token token) {
    WebServer server = new WebServer(pipeline, access, token);
    server.doorbell.setDaemon(true);
    server.doorbell.start();
    return server;
  }

  /** Where this machine reaches it, without a closing slash. */
  public String url() {
    boolean everywhere = channel.socket().getInetAddress().isAnyLocalAddress();
    return "http://"
        + HostAndPort.fromParts(
            everywhere ? "localhost" : access.host(), channel.socket().getLocalPort());
  }

  /** The dashboard's link, which holds the token. */
  public String link() {
    return url() + "/" + (token == null ? "" : token.fragment());
  }

  @Override
  public synchronized void close() {
    doorbell.interrupt();
    try (channel) {
      if (site != null) {
        site.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serveWhenAsked() {
    try {
      try (Selector selector = Selector.open()) {
        channel.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        selector.select();
      }
      startSite();
    } catch (IOException | RuntimeException e) {
      giveUp(e);
    }
  }

  private synchronized void startSite() throws IOException {
    if (channel.isOpen()) {
      channel.configureBlocking(true);
      site = new Site(pipeline, access, token, channel);
    }
  }

  /** Frees the port, so that callers are refused and do not hang. */
  private synchronized void giveUp(Exception failure) {
    if (channel.isOpen()) {
      LOG.error("The HTTP server did not start, and the pipeline goes on without it", failure);
      close();
    }
  }
}
