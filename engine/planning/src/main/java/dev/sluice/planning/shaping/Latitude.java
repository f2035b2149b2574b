package dev.sluice.planning.shaping;

import java.util.Set;

/**
 * What Sluice may do to an existing target, beyond adding and widening columns.
 *
 * @param drops whether a column that the rules no longer give is dropped, as opposed to emptied
 * @param converts whether a text column follows its source to another kind of type
 * @param narrows whether each column takes exactly its source's type
 * @param rekeys whether the primary key follows the source's
 * @param sharedNames the columns that other shards still write, in lower case
 */
record Latitude(
    boolean drops, boolean converts, boolean narrows, boolean rekeys, Set<String> sharedNames) {}
