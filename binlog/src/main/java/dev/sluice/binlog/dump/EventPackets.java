package dev.sluice.binlog.dump;

import com.alibaba.otter.canal.parse.driver.mysql.packets.server.ErrorPacket;
import com.alibaba.otter.canal.parse.driver.mysql.socket.SocketChannel;
import com.alibaba.otter.canal.parse.driver.mysql.utils.ByteHelper;
import dev.sluice.binlog.parse.RawEvent;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/**
 * Joins a dump's packets into events. It stands in for Canal's fetcher, whose buffer doubles until
 * the largest event fits or memory ends, and never shrinks.
 */
final class EventPackets {
  /** Ten missed heartbeats. The channel counts only time spent waiting, so a pause is no fault. */
  private static final int SILENCE_MILLIS = 10_000;

  private static final int FULL_PACKET = 0xFFFFFF;
  private static final byte OK = 0;
  private static final byte ERROR = -1;

  private final SocketChannel channel;
  private final long largestEvent;
  private final byte[] header = new byte[4];
  private final byte[] reused = new byte[64 * 1024];

  /** Of an event longer than {@code largestEvent}, only the beginning is kept. */
  EventPackets(SocketChannel channel, long largestEvent) {
    this.channel = channel;
    this.largestEvent = largestEvent;
  }

  /** The next event, whose bytes last until the next call. */
  RawEvent next() throws IOException {
    int packet = packetLength();
    int filled = Math.min(packet, reused.length);
    channel.read(reused, 0, filled, SILENCE_MILLIS);
    if (reused[0] == ERROR) {
      ErrorPacket error = new ErrorPacket();
      error.fromBytes(Arrays.copyOf(reused, filled));
      throw new ServerError(error.errorNumber, error.message);
    }
    if (reused[0] != OK) {
      throw new EOFException("the server ended the stream");
    }
    RawEvent beginning = new RawEvent(reused, 1, filled - 1);
    if (filled == packet) {
      return beginning;
    }
    if (beginning.declaredLength() > largestEvent) {
      readRest(packet, filled, (at, length) -> channel.read(length, SILENCE_MILLIS));
      return beginning;
    }
    byte[] whole = Arrays.copyOf(reused, 1 + (int) beginning.declaredLength());
    readRest(packet, filled, (at, length) -> channel.read(whole, at, length, SILENCE_MILLIS));
    return new RawEvent(whole, 1, whole.length - 1);
  }

  private interface Piece {
    void read(int at, int length) throws IOException;
  }

  private void readRest(int firstPacket, int filled, Piece piece) throws IOException {
    piece.read(filled, firstPacket - filled);
    int packet = firstPacket;
    for (int at = firstPacket; packet == FULL_PACKET; at += packet) {
      packet = packetLength();
      piece.read(at, packet);
    }
  }

  private int packetLength() throws IOException {
    channel.read(header, 0, header.length, SILENCE_MILLIS);
    return ByteHelper.readUnsignedMediumLittleEndian(header, 0);
  }
}
