/** What a store must do to take clean rows. Start at {@link dev.sluice.store.StoreType}. */
@NullMarked
package dev.sluice.store;

import org.jspecify.annotations.NullMarked;
