package dev.sluice.topology;

import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.planning.cleaning.Cleaner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cleans each record by the plan that it names, so new rules need no new topology. */
final class CleanBolt extends BaseBasicBolt {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(CleanBolt.class);

  private final Wiring wiring;
  private final HashMap<String, Cleaner> cleaners = new HashMap<>();

  CleanBolt(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    try {
      Optional<LaneRecord> record = LaneRecord.parse(tuple.getBinary(1));
      if (record.isEmpty()) {
        LOG.warn("Skipping a message in lane {} that Sluice did not write.", tuple.getInteger(0));
        return;
      }
      collector.emit(new Values(tuple.getInteger(0), clean(record.get())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FailedException(e);
    } catch (RuntimeException e) {
      LOG.error("Cannot clean a record, and will try again: {}", e.toString());
      throw new FailedException(e);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("lane", "cleaned"));
  }

  private CleanRecord clean(LaneRecord record) throws InterruptedException {
    Cleaner cleaner = cleaners.get(record.planId());
    if (cleaner == null) {
      Optional<Plan> plan = Plans.find(wiring.settings(), record.planId());
      if (plan.isEmpty()) {
        return new CleanRecord(record.mark(), record.planId(), null);
      }
      cleaner = new Cleaner(plan.get());
      cleaners.put(record.planId(), cleaner);
    }
    List<Change> changes = record.changes(cleaner.plan());
    List<Outcome> outcomes = new ArrayList<>(changes.size());
    for (Change change : changes) {
      outcomes.add(cleaner.clean(change));
    }
    return new CleanRecord(record.mark(), record.planId(), outcomes);
  }
}
