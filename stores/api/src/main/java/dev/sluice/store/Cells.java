package dev.sluice.store;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one row holds in a store, by column. A row with no cell does not exist. */
public record Cells(Map<String, byte[]> values) {
  public static final Cells NONE = new Cells(Map.of());

  /** Stands for a row that exists, but is not in the form that Sluice writes. */
  public static final Cells UNREADABLE = new Cells(Map.of("its form", new byte[0]));

  public boolean isEmpty() {
    return values.isEmpty();
  }

  /** The columns that only one of the two has, or that they have other values for. */
  public List<String> differences(Cells other) {
    return Stream.concat(values.keySet().stream(), other.values.keySet().stream())
        .filter(name -> !Arrays.equals(values.get(name), other.values.get(name)))
        .distinct()
        .sorted()
        .toList();
  }
}
