package dev.sluice.benchmark.sink;

import java.util.List;

/** A server of its own that holds rows by their id. */
public interface SinkServer extends AutoCloseable {
  /** A clean row. */
  record User(int id, String name, int age) {}

  /** Its section of a pipeline file. */
  String section();

  /** The {@code to} of an entry that writes it. */
  String to();

  /** Removes every row, and leaves it ready for {@link #write}. */
  void empty() throws Exception;

  /** Writes in batches over one connection, as a hand-made loader would. */
  void write(List<User> users) throws Exception;

  boolean has(int id) throws Exception;

  @Override
  void close() throws InterruptedException;
}
