package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.pipeline.Pipeline;

/** What the workers of one session share. */
public record Workshop(
    Pipeline pipeline, Sequencer sequencer, Connections connections, Budget budget) {}
