package dev.sluice.store;

import dev.sluice.core.pipeline.Sink;

/** A store that receives each change in order, and cannot be read back. */
public interface ChangeStoreType extends StoreType {
  SinkWriter open(Sink sink, Delivery delivery) throws InterruptedException;
}
