package dev.sluice.cli.command;

import dev.sluice.proof.show.Preview;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** How commands print figures and progress. */
final class Printing {
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

  private Printing() {}

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Prints a table's progress on standard error, now and then. */
  static Consumer<String> progress(String table) {
    AtomicReference<Instant> due = new AtomicReference<>(Instant.now().plus(PROGRESS_EVERY));
    return message -> {
      if (Instant.now().isAfter(due.get())) {
        System.err.println(table + ": " + message);
        due.set(Instant.now().plus(PROGRESS_EVERY));
      }
    };
  }

  /** What a preview's rules would do to the target. */
  static List<String> effects(Preview preview) {
    String rows =
        "The target would gain %s, lose %s and change %s row(s)."
            .formatted(count(preview.gain()), count(preview.lose()), count(preview.change()));
    return preview.emptied().isEmpty()
        ? List.of(rows)
        : List.of(
            rows,
            "The rows that are marked as deleted would lose their values in "
                + String.join(", ", preview.emptied())
                + ".");
  }
}
