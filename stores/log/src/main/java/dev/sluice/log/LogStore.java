package dev.sluice.log;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.store.ChangeStoreType;
import dev.sluice.store.Delivery;
import dev.sluice.store.Layout;
import dev.sluice.store.RowCheck;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.SinkWriter;
import dev.sluice.store.Texts;
import dev.sluice.store.Written;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** {@code to: log}, as text or as JSON lines, and {@code to: log:FILE}, as JSON lines. */
public final class LogStore implements ChangeStoreType {
  /** Text has no settings. */
  public record Json(String format) {}

  @Override
  public String scheme() {
    return "log";
  }

  @Override
  public String form() {
    return "log";
  }

  @Override
  public List<String> entryKeys() {
    return List.of("format");
  }

  @Override
  public SinkSettings settings(Written.Keys file) {
    return (entry, to, path, source) -> {
      // A bare word, such as stderr, is more likely a mistake than the name of a file.
      if (!path.isEmpty()
          && (!path.matches("[^\\p{Cntrl}]{1,200}")
              || !path.matches(".*[./].*")
              || path.matches("~.*|.*\\$\\{.*"))) {
        return to.refuse(
            "to does not name a file.",
            "Write `to: log`, or `to: log:changes.jsonl` with a path that has a dot or a slash, no ~ and no variable.");
      }
      List<String> formats = path.isEmpty() ? List.of("text", "json") : List.of("json");
      String format =
          entry.optional("format").flatMap(value -> value.oneOf(formats)).orElse(formats.get(0));
      return Optional.of(
          format.equals("text")
              ? new Sink(scheme(), "")
              : Sink.of(scheme(), path, new Json(format)));
    };
  }

  @Override
  public boolean writesJson(Sink sink) {
    return !sink.settings().isEmpty();
  }

  @Override
  public boolean takesStandardOutput(Sink sink) {
    return writesJson(sink) && sink.name().isEmpty();
  }

  @Override
  public RowCheck rowCheck(Layout layout) {
    return writesJson(layout.sink()) ? Texts.check(layout) : RowCheck.NONE;
  }

  @Override
  public void require(Sink sink) {
    if (!sink.name().isEmpty()) {
      FileSink.require(Path.of(sink.name()));
    }
  }

  @Override
  public SinkWriter open(Sink sink, Delivery delivery) {
    if (!writesJson(sink)) {
      return new LogSink();
    }
    return sink.name().isEmpty() ? new PipeSink() : new FileSink(Path.of(sink.name()));
  }
}
