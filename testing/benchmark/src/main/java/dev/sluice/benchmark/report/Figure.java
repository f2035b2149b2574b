package dev.sluice.benchmark.report;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One column of a table: how to get its number from a run, and how many decimals it shows. */
public record Figure<R>(String heading, int decimals, ToDoubleFunction<R> value) {
  double median(List<R> runs) {
    return Quantiles.median().compute(runs.stream().mapToDouble(value).toArray());
  }

  /** The median, and the lowest and highest if there are several runs. */
  String spread(List<R> runs) {
    if (runs.size() == 1) {
      return text(median(runs));
    }
    double[] sorted = runs.stream().mapToDouble(value).sorted().toArray();
    return "%s (%s-%s)"
        .formatted(text(median(runs)), text(sorted[0]), text(sorted[sorted.length - 1]));
  }

  private String text(double number) {
    return String.format(Locale.ROOT, "%,." + decimals + "f", number);
  }
}
