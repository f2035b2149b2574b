package dev.sluice.simulation;

import dev.sluice.core.lane.LaneRecord;
import dev.sluice.database.write.LaneTarget;
import dev.sluice.topology.Cleaning;
import dev.sluice.topology.LaneWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * One lane of a topology, around the real lane writer. Records reach it in any order, and more than
 * once.
 */
final class SimulatedLane {
  private final Random dice;
  private final List<byte[]> log;
  private final Plans plans;
  private final Supplier<LaneTarget> connect;
  private final List<Integer> inFlight = new ArrayList<>();
  private final BitSet acknowledged = new BitSet();
  private LaneWriter writer;
  private int nextOffset;

  SimulatedLane(Random dice, List<byte[]> log, Plans plans, Supplier<LaneTarget> connect) {
    this.dice = dice;
    this.log = log;
    this.plans = plans;
    this.connect = connect;
    restart();
  }

  /** The spout goes back to its committed offset, which may be well behind. */
  void restart() {
    writer = new LaneWriter(connect, id -> plans.cleaner(id).plan());
    inFlight.clear();
    nextOffset = Math.max(0, acknowledged.nextClearBit(0) - dice.nextInt(4));
  }

  void step() throws InterruptedException {
    while (nextOffset < log.size()) {
      inFlight.add(nextOffset++);
    }
    for (int count = dice.nextInt(3); count > 0 && !inFlight.isEmpty(); count--) {
      int place = dice.nextInt(Math.min(5, inFlight.size()));
      // Now and then Storm takes a record for lost, and sends it again.
      int offset = dice.nextInt(10) == 0 ? inFlight.get(place) : inFlight.remove(place);
      LaneRecord record = LaneRecord.parse(log.get(offset)).orElseThrow();
      writer.offer(
          Cleaning.of(record, plans.cleaner(record.planId())),
          applied -> acknowledged.set(offset, applied || acknowledged.get(offset)));
    }
    try {
      if (!writer.applyNext() && dice.nextBoolean()) {
        writer.doubtCheckpoint();
      }
    } catch (Crash e) {
      // The connection was lost. The writer tries again in its next step.
    }
  }
}
