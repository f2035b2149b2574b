package dev.sluice.core.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A table's name in which {@code *} stands for any run of characters. */
public record TablePattern(TableName written) {
  public static boolean isPattern(TableName name) {
    return name.toString().contains("*");
  }

  public boolean databaseVaries() {
    return written.database().contains("*");
  }

  public boolean tableVaries() {
    return written.table().contains("*");
  }

  /** The matching names in order; those in another letter case only if no other matches. */
  public List<TableName> among(Collection<TableName> names) {
    List<TableName> exact = among(names, 0);
    return exact.isEmpty() ? among(names, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE) : exact;
  }

  private List<TableName> among(Collection<TableName> names, int flags) {
    Predicate<String> database = glob(written.database(), flags);
    Predicate<String> table = glob(written.table(), flags);
    return names.stream()
        .filter(name -> database.test(name.database()) && table.test(name.table()))
        .distinct()
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  private static Predicate<String> glob(String part, int flags) {
    return Pattern.compile(
            Splitter.onPattern("\\*+")
                .splitToStream(part)
                .map(Pattern::quote)
                .collect(joining(".*")),
            flags | Pattern.DOTALL)
        .asMatchPredicate();
  }
}
