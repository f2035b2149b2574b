package dev.sluice.bridge.sequence;

import com.google.common.base.Ticker;
import dev.sluice.database.Session;
import dev.sluice.lanes.LanePublisher;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What a sequencer works with. A simulation puts parts of its own here.
 *
 * @param source the source server
 * @param publisher the way into the lanes
 * @param disk the disk under them
 * @param clock the only clock that it reads
 * @param pause held for each of its steps, so the binlog stands still while the source is read
 */
public record Surroundings(
    Source source, LanePublisher publisher, Disk disk, Ticker clock, Lock pause) {
  public static Surroundings real(Session source, LanePublisher publisher, Disk disk) {
    return new Surroundings(
        new MySqlSource(source), publisher, disk, Ticker.systemTicker(), new ReentrantLock(true));
  }
}
