package dev.sluice.topology;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;

/**
 * Sends each lane to one task, in the sender's own worker if that has any, so that rows are not
 * serialized on their way. The spouts divide the lanes among the workers.
 */
final class LaneGrouping implements CustomStreamGrouping {
  private static final long serialVersionUID = 1;

  private final ArrayList<Integer> tasks = new ArrayList<>();

  /** A sender's lanes take the tasks in turn, as they first come. */
  private final HashMap<Integer, Integer> taskOfLane = new HashMap<>();

  @Override
  public void prepare(
      WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targetTasks) {
    List<Integer> local =
        targetTasks.stream().filter(context.getThisWorkerTasks()::contains).toList();
    tasks.clear();
    tasks.addAll(local.isEmpty() ? targetTasks : local);
    Collections.sort(tasks);
  }

  @Override
  public List<Integer> chooseTasks(int sender, List<Object> values) {
    int turn = sender + taskOfLane.size();
    return List.of(
        taskOfLane.computeIfAbsent(
            (Integer) values.get(0), lane -> tasks.get(turn % tasks.size())));
  }
}
