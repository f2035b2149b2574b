package dev.sluice.sandbox;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Loopback ports for servers that bind them later, or again after a restart. They lie below the
 * range from which the kernel gives any socket its port, since one of those may be taken meanwhile.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int BLOCKS = 2_000;
  private static final int TRIES = 100;

  /** A pair, then a port that stays bound, and so keeps other callers in any process away. */
  private static final int BLOCK = 3;

  private static final List<Socket> CLAIMS = new ArrayList<>();

  private Ports() {}

  /** A free port, whose successor is free too. Neither is given out again while this JVM lives. */
  public static synchronized int reservePair() {
    for (int tries = 1; ; tries++) {
      int port = FIRST + BLOCK * ThreadLocalRandom.current().nextInt(BLOCKS);
      try {
        claim(port);
        return port;
      } catch (IOException e) {
        if (tries == TRIES) {
          throw new SandboxException("No loopback port is free", e);
        }
      }
    }
  }

  private static void claim(int port) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    Socket claim = new Socket();
    try {
      claim.bind(new InetSocketAddress(loopback, port + 2));
      new ServerSocket(port, 1, loopback).close();
      new ServerSocket(port + 1, 1, loopback).close();
    } catch (IOException e) {
      claim.close();
      throw e;
    }
    CLAIMS.add(claim);
  }
}
