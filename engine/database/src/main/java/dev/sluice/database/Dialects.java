package dev.sluice.database;

import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Predicate;

/**
 * Finds the dialects, which depend on this package and so cannot be named in it. MySQL's comes
 * last, and takes the errors that no other has raised.
 */
final class Dialects {
  private static final List<Dialect> ALL =
      ServiceLoader.load(Dialect.class, Dialect.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private Dialects() {}

  static Dialect find(Predicate<Dialect> wanted) {
    return ALL.stream().filter(wanted).findFirst().orElseThrow();
  }
}
