package dev.sluice.core.pipeline;

import org.jspecify.annotations.Nullable;

/**
 * A table's place in the HTTP API.
 *
 * @param name what follows {@code /api/}
 * @param inserter the account, on the source server, that inserts posted rows; absent where none
 *     may be posted
 */
public record TableApi(String name, @Nullable Account inserter) {}
