package dev.sluice.web;

import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.List;

/** Takes the port. A port is tried by binding it, so two processes cannot choose the same one. */
final class Listener {
  private static final int PORTS_TO_TRY = 200;
  private static final int BACKLOG = 128;

  private Listener() {}

  static ServerSocketChannel bind(HttpAccess access) {
    try {
      InetAddress host = InetAddress.getByName(access.host());
      for (int port = access.port(); ; port++) {
        try {
          return bind(host, port);
        } catch (BindException e) {
          if (access.portIsFixed() || port == access.port() + PORTS_TO_TRY) {
            throw e;
          }
        }
      }
    } catch (IOException | UnsupportedOperationException e) {
      throw new Refusal(
          List.of(
              new Problem(
                  access.line(),
                  "Cannot serve HTTP on port %d of %s (%s)."
                      .formatted(access.port(), access.host(), e.getMessage()),
                  "Name a free port of this machine under http, or write `http: off`.")));
    }
  }

  private static ServerSocketChannel bind(InetAddress host, int port) throws IOException {
    ServerSocketChannel channel =
        ServerSocketChannel.open(
            host instanceof Inet4Address
                ? StandardProtocolFamily.INET
                : StandardProtocolFamily.INET6);
    try {
      return channel.bind(new InetSocketAddress(host, port), BACKLOG);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }
}
