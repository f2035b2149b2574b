package dev.sluice.binlog.dump;

import com.alibaba.otter.canal.parse.driver.mysql.MysqlConnector;
import com.alibaba.otter.canal.parse.driver.mysql.MysqlQueryExecutor;
import com.alibaba.otter.canal.parse.driver.mysql.MysqlUpdateExecutor;
import com.alibaba.otter.canal.parse.driver.mysql.packets.client.BinlogDumpCommandPacket;
import com.alibaba.otter.canal.parse.driver.mysql.socket.SocketChannel;
import com.alibaba.otter.canal.parse.driver.mysql.utils.PacketManager;
import dev.sluice.binlog.rows.BinlogRows;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.BinlogPosition;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A replica's connection to the source. It does not register as one, because Canal's registration
 * carries the password in the clear.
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

  private static final int DUMP_FLAGS_OFFSET = 5;

  private final MysqlConnector connector;

  DumpConnection(Account source) {
    connector =
        new MysqlConnector(
            InetSocketAddress.createUnresolved(source.host(), source.port()),
            source.user().value(),
            source.password().value());
  }

  void signIn() throws IOException {
    connector.connect();
    new MysqlUpdateExecutor(connector).update(SETUP);
  }

  /** Whether the source takes table names that differ in case for one name. */
  boolean foldsTableNames() throws IOException {
    return !new MysqlQueryExecutor(connector)
        .query("SELECT @@lower_case_table_names")
        .getFieldValues()
        .get(0)
        .equals("0");
  }

  EventPackets dump(BinlogPosition from) throws IOException {
    BinlogDumpCommandPacket command = new BinlogDumpCommandPacket();
    command.binlogFileName = from.file();
    command.binlogPosition = from.offset();
    // The source ends an older dump that has the same id.
    command.slaveServerId = ThreadLocalRandom.current().nextLong(1L << 30, 1L << 32);
    byte[] request = command.toBytes();
    // Canal always asks for MariaDB's annotations, which repeat each statement's whole text.
    request[DUMP_FLAGS_OFFSET] = 0;
    PacketManager.writeBody(connector.getChannel(), request);
    return new EventPackets(connector.getChannel(), BinlogRows.LARGEST_EVENT);
  }

  /** Frees a thread that waits on the connection. The source notices at its next heartbeat. */
  @Override
  public void close() {
    SocketChannel channel = connector.getChannel();
    if (channel != null) {
      channel.close();
    }
  }
}
