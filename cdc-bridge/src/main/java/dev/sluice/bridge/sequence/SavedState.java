package dev.sluice.bridge.sequence;

/** What a session starts from. */
public record SavedState(StreamState stream, TablesState tables, Milestones milestones) {}
