package dev.sluice.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.binlog.dump.Failover;
import dev.sluice.bridge.sequence.Append;
import dev.sluice.bridge.sequence.BridgeState;
import dev.sluice.bridge.sequence.Milestones;
import dev.sluice.bridge.sequence.SavedState;
import dev.sluice.bridge.sequence.TablesState;
import dev.sluice.bridge.work.Health;
import dev.sluice.bridge.work.LaneFit;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.database.Session;
import dev.sluice.database.source.BinlogStatus;
import dev.sluice.database.source.Gtids;
import dev.sluice.database.source.ServerIdentity;
import dev.sluice.database.store.Checkpoints;
import dev.sluice.database.store.Servers;
import dev.sluice.lanes.LanePublisher;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works out where a session starts: from what Kafka holds, from the same transaction on a server
 * that has taken the source's place, or else from the binlog's end with every table in doubt.
 */
record Recovery(
    Pipeline pipeline, LogReader kafka, LanePublisher publisher, Servers servers, Health health) {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  /**
   * Leaves the publisher ready to go on.
   *
   * @param lostHistory why the saved position is not in the source's binlog, or nothing
   */
  SavedState load(String lostHistory) throws InterruptedException {
    Topics topics = new Topics(pipeline.name());
    Map<String, byte[]> stored = kafka.latest(topics.state());
    LaneFit fit = new LaneFit(topics, kafka, servers.store());
    List<ConsumerRecord<String, byte[]>> lastMessages = new ArrayList<>();
    Optional<BridgeState> committed = read(stored, BridgeState.KEY, BridgeState.class);
    int lanes = Math.min(pipeline.lanes(), committed.map(state -> state.marks().size()).orElse(0));
    for (int lane = 0; lane < lanes; lane++) {
      kafka.last(topics.lane(lane)).ifPresent(lastMessages::add);
    }
    Optional<BridgeState> saved =
        committed.map(state -> Append.latest(state, lastMessages, applied()));
    Optional<TablesState> tables = TablesState.among(stored);
    Milestones milestones = read(stored, Milestones.KEY, Milestones.class).orElse(Milestones.NONE);
    Optional<BridgeState> position =
        saved.filter(any -> tables.isPresent()).flatMap(state -> inSource(state, lostHistory));
    if (position.isPresent() && resumeLanes(position.get(), fit)) {
      boolean failedOver =
          hasTargetFailedOver(position.get())
              || saved
                  .orElseThrow()
                  .resume()
                  .isOfAnotherServerThan(ServerIdentity.serverId(servers.source()));
      return new SavedState(
          position
              .get()
              .on(publisher.sealAll(), targetServer())
              .spreadingTextIf(applied().equals(publisher.sealAll())),
          failedOver
              ? new Handover(pipeline, servers).carry(tables.orElseThrow())
              : tables.orElseThrow(),
          milestones);
    }
    // The end is read before any schema, so that no DDL can fall between the two.
    ResumePoint end = new ResumePoint(BinlogStatus.read(servers.source()).end(), "");
    List<Mark> marks =
        fit.openEpoch(
            pipeline.lanes(), saved.map(state -> state.marks().get(0).epoch()).orElse(0L));
    publisher.resume(marks);
    return new SavedState(
        new BridgeState(marks, end, targetServer()),
        tables.map(TablesState::forNewEpoch).orElse(new TablesState(Map.of())),
        milestones);
  }

  private List<Mark> applied() {
    return servers.store().checkpoints().all(pipeline.name()).stream()
        .limit(pipeline.lanes())
        .map(Checkpoints.Row::mark)
        .toList();
  }

  private Optional<BridgeState> inSource(BridgeState saved, String lostHistory) {
    if (lostHistory.isEmpty()) {
      return Optional.of(saved);
    }
    Optional<ResumePoint> found = Failover.find(pipeline.source(), saved.resume(), saved.needed());
    found.ifPresentOrElse(
        point ->
            LOG.info(
                "Another server has taken the source's place. Going on by GTID, from {}.",
                point.position()),
        () ->
            health.noteFault(
                lostHistory
                    + " Sluice goes on from the binlog's end, and reconciles every table."));
    return found.map(saved::at);
  }

  private boolean resumeLanes(BridgeState saved, LaneFit fit) throws InterruptedException {
    boolean sameLanes = saved.marks().size() == pipeline.lanes();
    Optional<String> misfit =
        sameLanes ? fit.atStart(saved.marks()) : Optional.of("the number of lanes changed");
    if (misfit.isEmpty()) {
      publisher.resume(saved.marks());
      return true;
    }
    if (sameLanes && hasTargetFailedOver(saved) && fit.repeatLost(saved.marks(), publisher)) {
      LOG.info(
          "Another server has taken the target's place. The records that it lacks are published again.");
      return true;
    }
    LOG.warn("Starting the lanes anew, and reconciling every table: {}.", misfit.get());
    return false;
  }

  /** A replica's rows agree with its checkpoints. Those of a restored dump may not. */
  private boolean hasTargetFailedOver(BridgeState saved) {
    BridgeState.TargetServer before = saved.target();
    BridgeState.TargetServer now = targetServer();
    return before != null
        && now != null
        && !now.serverId().equals(before.serverId())
        && before.gtids().contains(":") == now.gtids().contains(":")
        && new Gtids(servers.store().session()).hasApplied(before.gtids());
  }

  private BridgeState.@Nullable TargetServer targetServer() {
    Session target = servers.store().session();
    return target
        .server()
        .appliedGtids()
        .filter(gtids -> !gtids.isEmpty())
        .map(gtids -> new BridgeState.TargetServer(ServerIdentity.serverId(target), gtids))
        .orElse(null);
  }

  private static <T extends Record> Optional<T> read(
      Map<String, byte[]> stored, String key, Class<T> type) {
    return Optional.ofNullable(stored.get(key))
        .map(json -> StoredJson.read(new String(json, UTF_8), type));
  }
}
