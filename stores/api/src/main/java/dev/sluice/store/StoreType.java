package dev.sluice.store;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.problem.Problem;
import java.util.List;
import java.util.Optional;

/**
 * One kind of place that clean rows can go to. {@link Stores} finds each by {@code ServiceLoader}.
 * It is either a {@link ChangeStoreType} or a {@link RowStoreType}.
 *
 * <p>Sluice keeps a mirror table for every sink, and hands the store each difference. So a store
 * needs no logic of its own for first copies, crashes or schema changes.
 */
public interface StoreType {
  /** What starts its {@code to}, in lower case. */
  String scheme();

  /** How its {@code to} is written, such as {@code kafka:TOPIC}. */
  String form();

  /** Its keys at the top of the pipeline file. */
  default List<String> fileKeys() {
    return List.of();
  }

  /** The keys that only its entries may have. */
  default List<String> entryKeys() {
    return List.of();
  }

  /** Reads its part of a pipeline file, and returns the reader of its entries. */
  SinkSettings settings(Written.Keys file);

  /** Identifies where this sink's rows are stored. It must never change. */
  default String place(Sink sink) {
    return sink.toString();
  }

  /** Why two entries cannot write these two sinks. The cause follows the words "These entries". */
  default Optional<Problem> clash(Sink one, Sink other) {
    return Optional.empty();
  }

  /** The source columns that are written besides the key, or none for all. */
  default List<String> cells(Sink sink) {
    return List.of();
  }

  /** Whether it writes a JSON value as JSON, and so needs {@link Layout#json}. */
  default boolean writesJson(Sink sink) {
    return false;
  }

  /** Whether nothing else may be printed on standard output. */
  default boolean takesStandardOutput(Sink sink) {
    return false;
  }

  /** Why it cannot take rows of these columns at all. The entry is then refused. */
  default List<Problem> check(Layout layout) {
    return List.of();
  }

  default RowCheck rowCheck(Layout layout) {
    return RowCheck.NONE;
  }

  /**
   * Checks that this process has what the sink needs, without asking the store.
   *
   * @throws dev.sluice.core.problem.Refusal if it does not
   */
  default void require(Sink sink) {}
}
