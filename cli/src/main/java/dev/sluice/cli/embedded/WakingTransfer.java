package dev.sluice.cli.embedded;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.daemon.worker.WorkerState;
import org.apache.storm.executor.ExecutorTransfer;
import org.apache.storm.tuple.AddressedTuple;
import org.apache.storm.utils.JCQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sends one executor's tuples, and wakes the thread that each is for. Storm's executors otherwise
 * poll their queues, which costs either latency or CPU.
 */
final class WakingTransfer extends ExecutorTransfer {
  private final int task;

  /** Each task's thread, shared by the worker's executors. */
  private final Map<Integer, Thread> threads;

  WakingTransfer(
      WorkerState worker, Map<String, Object> conf, int task, Map<Integer, Thread> threads) {
    super(worker, conf);
    this.task = task;
    this.threads = threads;
  }

  /** An executor calls this on its own thread, before it first reads its queue. */
  @Override
  public void initLocalRecvQueues() {
    super.initLocalRecvQueues();
    threads.put(task, Thread.currentThread());
  }

  /**
   * Unlike Storm's own, it makes no serializer, and notes no batch to flush: batches hold one
   * tuple.
   */
  @Override
  public boolean tryTransferLocal(
      AddressedTuple tuple, JCQueue queue, @Nullable Queue<AddressedTuple> waiting) {
    boolean sent = (waiting == null || waiting.isEmpty()) && queue.tryPublish(tuple);
    if (!sent && waiting != null) {
      waiting.add(tuple);
    }
    LockSupport.unpark(threads.get(tuple.dest));
    return sent;
  }
}
