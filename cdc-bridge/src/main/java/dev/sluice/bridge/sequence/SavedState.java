package dev.sluice.bridge.sequence;

/** What a session starts from. */
public record SavedState(BridgeState bridge, TablesState tables, Milestones milestones) {}
