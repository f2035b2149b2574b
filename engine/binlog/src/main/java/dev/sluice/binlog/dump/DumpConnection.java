package dev.sluice.binlog.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.binlog.parse.MySqlGtids;
import dev.sluice.binlog.rows.BinlogRows;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A replica's connection to the source. Connector/J signs it in, so it has the TLS and the plug-ins
 * of the account's url. It does not register as a replica, which would list it for others.
 */
final class DumpConnection implements AutoCloseable {
  /**
   * Setting the checksum variable, to anything, says that checksums are understood; NONE leaves the
   * first event, which precedes any format description, without one. Capability 4 asks MariaDB for
   * its GTID events as they are. The write timeout lets the reader pause.
   */
  private static final String SETUP =
      "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
          + " @master_heartbeat_period = 1000000000, @source_heartbeat_period = 1000000000,"
          + " @mariadb_slave_capability = 4, net_write_timeout = 3600";

  /** Ten missed heartbeats. Only time spent waiting counts, so a pause is no fault. */
  private static final int SILENCE_MILLIS = 10_000;

  private static final byte DUMP = 0x12;
  private static final byte DUMP_BY_GTID = 0x1e;
  private static final short STOP_AT_THE_END = 1;
  private static final short WITH_GTIDS = 4;
  private static final int FIRST_EVENT = 4;

  private final Session session;

  DumpConnection(Account source) {
    session = Session.openAsConfigured(source);
  }

  /** For questions before the dump. */
  Session session() {
    return session;
  }

  /** Follows the binlog from a place. */
  EventPackets dump(BinlogPosition from) throws IOException {
    return send(byPosition(from.file(), from.offset(), (short) 0));
  }

  /** Reads the transactions that are not among these, up to the binlog's present end. */
  EventPackets dumpAllBut(String gtids) throws IOException {
    if (session.isMariaDb()) {
      session.stream(Sql.of("SELECT @slave_connect_state := ?", gtids), row -> true);
      return send(byPosition("", FIRST_EVENT, STOP_AT_THE_END));
    }
    byte[] set = MySqlGtids.parse(gtids).orElseThrow().encoded();
    return send(
        request(DUMP_BY_GTID, 22 + set.length)
            .putShort((short) (STOP_AT_THE_END | WITH_GTIDS))
            .putInt(replicaId())
            .putInt(0)
            .putLong(FIRST_EVENT)
            .putInt(set.length)
            .put(set));
  }

  /** Frees a thread that waits on the connection. The source notices at its next heartbeat. */
  @Override
  public void close() {
    session.close();
  }

  private static ByteBuffer byPosition(String file, long offset, short flags) {
    byte[] name = file.getBytes(UTF_8);
    return request(DUMP, 10 + name.length)
        .putInt((int) offset)
        .putShort(flags)
        .putInt(replicaId())
        .put(name);
  }

  /** A packet starts with three bytes of length, and its number, which is 0. */
  private static ByteBuffer request(byte command, int length) {
    return ByteBuffer.allocate(5 + length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(1 + length)
        .put(command);
  }

  /** The source ends an older dump that has the same id. */
  private static int replicaId() {
    return (int) ThreadLocalRandom.current().nextLong(1L << 30, 1L << 32);
  }

  private EventPackets send(ByteBuffer request) throws IOException {
    session.execute(SETUP);
    Socket socket = session.takeSocket();
    socket.setSoTimeout(SILENCE_MILLIS);
    socket.getOutputStream().write(request.array(), request.arrayOffset(), request.capacity());
    socket.getOutputStream().flush();
    return new EventPackets(socket.getInputStream(), BinlogRows.LARGEST_EVENT);
  }
}
