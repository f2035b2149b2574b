package dev.sluice.topology;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;

/**
 * Sends each lane to one task, evenly; a fields grouping may give two lanes to one and none to
 * another.
 */
final class LaneGrouping implements CustomStreamGrouping {
  private static final long serialVersionUID = 1;
  private final ArrayList<Integer> tasks = new ArrayList<>();

  @Override
  public void prepare(
      WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targetTasks) {
    tasks.clear();
    tasks.addAll(targetTasks);
    Collections.sort(tasks);
  }

  @Override
  public List<Integer> chooseTasks(int sender, List<Object> values) {
    return List.of(tasks.get((Integer) values.get(0) % tasks.size()));
  }
}
