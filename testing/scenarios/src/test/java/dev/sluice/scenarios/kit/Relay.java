package dev.sluice.scenarios.kit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback address that stands before a server, and can lose it or turn to another. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener;
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private volatile int port;

  public Relay(Server server) throws IOException {
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    turnTo(server);
    daemon(this::accept);
  }

  public String url() {
    return "jdbc:mysql://127.0.0.1:" + listener.getLocalPort();
  }

  /** New connections go to this server; those that are open stay where they are. */
  public void turnTo(Server server) {
    port = server.database().port();
  }

  /** Drops every connection, and takes no more until it is turned to a server. */
  public void cut() {
    port = 0;
    open.forEach(this::drop);
  }

  @Override
  public void close() throws IOException {
    cut();
    listener.close();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        connect(listener.accept());
      } catch (IOException e) {
        // The listener was closed.
      }
    }
  }

  private void connect(Socket client) {
    try {
      Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
      open.addAll(List.of(client, server));
      daemon(() -> pipe(client, server));
      daemon(() -> pipe(server, client));
    } catch (IOException e) {
      drop(client);
    }
  }

  private void pipe(Socket from, Socket to) {
    try {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One end went away, and the other follows below.
    }
    drop(from);
    drop(to);
  }

  private void drop(Socket socket) {
    open.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
  }
}
