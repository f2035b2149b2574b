package dev.sluice.benchmark.data;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** A loopback port that leads to another, with a delay each way and little limit on the rate. */
final class DelayLine {
  private static final int PIECE_BYTES = 256 << 10;
  private static final int PIECES_UNDER_WAY = 256;

  /** Bytes on their way. None stands for the end. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Piece(byte[] bytes, long dueNanos) {}

  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());
  private final ServerSocket listener;
  private final long delayNanos;

  DelayLine(int to, Duration roundTrip) throws IOException {
    listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    delayNanos = roundTrip.toNanos() / 2;
    start(
        () -> {
          while (true) {
            Socket near = listener.accept();
            Socket far = new Socket(InetAddress.getLoopbackAddress(), to);
            carry(near, far);
            carry(far, near);
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  private void carry(Socket from, Socket to) throws IOException {
    to.setTcpNoDelay(true);
    BlockingQueue<Piece> pieces = new ArrayBlockingQueue<>(PIECES_UNDER_WAY);
    start(
        () -> {
          try {
            InputStream input = from.getInputStream();
            byte[] buffer = new byte[PIECE_BYTES];
            for (int read = input.read(buffer); read > 0; read = input.read(buffer)) {
              pieces.put(new Piece(Arrays.copyOf(buffer, read), System.nanoTime() + delayNanos));
            }
            return true;
          } finally {
            pieces.put(new Piece(new byte[0], 0));
          }
        });
    start(
        () -> {
          try (to) {
            for (Piece piece = pieces.take(); piece.bytes.length > 0; piece = pieces.take()) {
              while (System.nanoTime() < piece.dueNanos) {
                LockSupport.parkNanos(piece.dueNanos - System.nanoTime());
              }
              to.getOutputStream().write(piece.bytes);
            }
            return true;
          }
        });
  }

  /** A job ends when one of its sockets is closed. */
  private void start(Callable<Boolean> job) {
    var unused = threads.submit(job);
  }
}
