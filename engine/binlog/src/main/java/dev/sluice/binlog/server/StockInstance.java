package dev.sluice.binlog.server;

import com.alibaba.otter.canal.common.alarm.LogAlarmHandler;
import com.alibaba.otter.canal.filter.aviater.AviaterRegexFilter;
import com.alibaba.otter.canal.instance.core.AbstractCanalInstance;
import com.alibaba.otter.canal.meta.FileMixedMetaManager;
import com.alibaba.otter.canal.parse.ha.HeartBeatHAController;
import com.alibaba.otter.canal.parse.inbound.mysql.MysqlEventParser;
import com.alibaba.otter.canal.parse.index.FailbackLogPositionManager;
import com.alibaba.otter.canal.parse.index.MemoryLogPositionManager;
import com.alibaba.otter.canal.parse.index.MetaLogPositionManager;
import com.alibaba.otter.canal.parse.support.AuthenticationInfo;
import com.alibaba.otter.canal.sink.entry.EntryEventSink;
import com.alibaba.otter.canal.store.memory.MemoryEventStoreWithBuffer;
import com.alibaba.otter.canal.store.model.BatchMode;
import dev.sluice.core.pipeline.Account;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Canal's own parser, sink, store and cursor file, shared by all clients of a destination. */
final class StockInstance extends AbstractCanalInstance {
  private static final Logger LOG = LoggerFactory.getLogger(StockInstance.class);

  StockInstance(String destination, Account source, InstanceSettings.Stock settings, Path state) {
    this.destination = destination;
    FileMixedMetaManager cursors = new FileMixedMetaManager();
    cursors.setDataDirByFile(state.toFile());
    this.metaManager = cursors;
    this.eventStore = new MemoryEventStoreWithBuffer(BatchMode.MEMSIZE);
    EntryEventSink sink = new EntryEventSink();
    sink.setEventStore(eventStore);
    this.eventSink = sink;
    this.alarmHandler =
        new LogAlarmHandler() {
          @Override
          public void sendAlarm(String instance, String message) {
            LOG.warn("The parser of {} failed, and will try again: {}", instance, message);
          }
        };
    this.eventParser = parser(source, settings);
  }

  private MysqlEventParser parser(Account source, InstanceSettings.Stock settings) {
    MysqlEventParser parser = new MysqlEventParser();
    parser.setDestination(destination);
    parser.setMasterInfo(
        new AuthenticationInfo(
            new InetSocketAddress(source.hosts().get(0).getHost(), source.hosts().get(0).getPort()),
            source.user().value(),
            source.password().value()));
    parser.setMasterPosition(settings.start());
    parser.setSlaveId(settings.replicaId());
    parser.setEventFilter(new AviaterRegexFilter(settings.filter()));
    parser.setEventSink(eventSink);
    parser.setAlarmHandler(alarmHandler);
    parser.setHaController(new HeartBeatHAController());
    parser.setLogPositionManager(
        new FailbackLogPositionManager(
            new MemoryLogPositionManager(), new MetaLogPositionManager(metaManager)));
    // The serial parser drops MySQL's compressed transactions.
    parser.setParallel(true);
    parser.setParallelThreadSize(1);
    return parser;
  }
}
