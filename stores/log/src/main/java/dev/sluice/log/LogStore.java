package dev.sluice.log;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.store.Delivery;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.SinkWriter;
import dev.sluice.store.StoreType;
import dev.sluice.store.Written;
import java.util.Optional;

/** {@code to: log}. */
public final class LogStore implements StoreType {
  @Override
  public String scheme() {
    return "log";
  }

  @Override
  public String form() {
    return "log";
  }

  @Override
  public SinkSettings settings(Written.Keys file) {
    return (entry, to, name, source) ->
        name.isEmpty()
            ? Optional.of(new Sink(scheme(), ""))
            : to.refuse("The log has no name.", "Write `to: log`.");
  }

  @Override
  public SinkWriter open(Sink sink, Delivery delivery) {
    return new LogSink();
  }
}
