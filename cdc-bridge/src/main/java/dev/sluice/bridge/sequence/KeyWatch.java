package dev.sluice.bridge.sequence;

import dev.sluice.core.value.Key;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Notes which of some keys have a change published while it is open. */
public final class KeyWatch implements AutoCloseable {
  private final Set<Key> untouched = ConcurrentHashMap.newKeySet();
  private final Collection<KeyWatch> openWatches;

  KeyWatch(List<Key> keys, Collection<KeyWatch> openWatches) {
    this.untouched.addAll(keys);
    this.openWatches = openWatches;
  }

  void touch(Key key) {
    untouched.remove(key);
  }

  public boolean untouched(Key key) {
    return untouched.contains(key);
  }

  @Override
  public void close() {
    openWatches.remove(this);
  }
}
