package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.pipeline.Pipeline;
import java.util.function.Supplier;

/** What the workers of one session share. */
public record Workshop(
    Supplier<Pipeline> lineup, Sequencer sequencer, Connections connections, Budget budget) {
  /** With the entries that run now. */
  public Pipeline pipeline() {
    return lineup.get();
  }
}
