package dev.sluice.bridge.sequence;

/** What a session starts from. */
public record SavedState(BridgeState stream, TablesState tables, Milestones milestones) {}
