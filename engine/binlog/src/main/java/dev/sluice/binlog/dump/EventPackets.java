package dev.sluice.binlog.dump;

import com.alibaba.otter.canal.parse.driver.mysql.packets.server.ErrorPacket;
import com.alibaba.otter.canal.parse.driver.mysql.utils.ByteHelper;
import dev.sluice.binlog.parse.RawEvent;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Joins a dump's packets into events. It stands in for Canal's fetcher, whose buffer doubles until
 * the largest event fits or memory ends, and never shrinks.
 */
final class EventPackets {
  /** The source has sent all that was asked for, or is shutting down. */
  static final class End extends EOFException {
    private static final long serialVersionUID = 1;

    End() {
      super("the server ended the stream");
    }
  }

  private static final int FULL_PACKET = 0xFFFFFF;
  private static final byte OK = 0;
  private static final byte ERROR = -1;

  private final DataInputStream input;
  private final long largestEvent;
  private final byte[] header = new byte[4];
  private final byte[] reused = new byte[64 * 1024];

  /** Of an event longer than {@code largestEvent}, only the beginning is kept. */
  EventPackets(InputStream input, long largestEvent) {
    this.input = new DataInputStream(new BufferedInputStream(input, 256 << 10));
    this.largestEvent = largestEvent;
  }

  /** The next event, whose bytes last until the next call. */
  RawEvent next() throws IOException {
    int packet = packetLength();
    int filled = Math.min(packet, reused.length);
    input.readFully(reused, 0, filled);
    if (reused[0] == ERROR) {
      ErrorPacket error = new ErrorPacket();
      error.fromBytes(Arrays.copyOf(reused, filled));
      throw new ServerError(error.errorNumber, error.message);
    }
    if (reused[0] != OK) {
      throw new End();
    }
    RawEvent beginning = new RawEvent(reused, 1, filled - 1);
    if (filled == packet) {
      return beginning;
    }
    if (beginning.declaredLength() > largestEvent) {
      readRest(packet, filled, (at, length) -> input.skipNBytes(length));
      return beginning;
    }
    byte[] whole = Arrays.copyOf(reused, 1 + (int) beginning.declaredLength());
    readRest(packet, filled, (at, length) -> input.readFully(whole, at, length));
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
    input.readFully(header);
    return ByteHelper.readUnsignedMediumLittleEndian(header, 0);
  }
}
