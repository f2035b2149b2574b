package dev.sluice.benchmark.contender;

import dev.sluice.benchmark.process.Running;

/** A program that makes a target equal to the rules applied to its source. */
public interface Contender {
  /** The contenders, in the order of the report. */
  enum Name {
    SLUICE("Sluice"),
    FLINK("Flink CDC"),
    DEBEZIUM("Debezium"),
    FLOOR("floor");

    private final String label;

    Name(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** Forgets all state, so that the next start is the first and copies the source. */
  void forget() throws Exception;

  /** Starts cold JVMs, and returns at once. */
  Running start() throws Exception;

  /**
   * Runs on the empty source until it has recorded its place in the binlog, and keeps that state.
   */
  void bookmark() throws Exception;

  /**
   * Puts back the state that {@link #bookmark} kept, so that the same backlog can be read again.
   */
  void rewind() throws Exception;

  /** Returns once changes flow from the binlog to the target. */
  void awaitStreaming(Running running) throws Exception;
}
