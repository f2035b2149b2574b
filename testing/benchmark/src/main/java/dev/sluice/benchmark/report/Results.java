package dev.sluice.benchmark.report;

import static java.util.stream.Collectors.joining;

import dev.sluice.benchmark.contender.Contender;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs of one kind. Each is printed as it is added, and all make one Markdown table. */
public final class Results<R> {
  private final List<Figure<R>> figures;
  private final List<Ratio<R>> ratios;
  private final Map<Row, List<R>> runs = new LinkedHashMap<>();

  /** A column that divides a figure's median by that of another contender on the same workload. */
  public record Ratio<R>(Figure<R> figure, Contender.Name to) {}

  private record Row(String workload, Contender.Name contender) {}

  public Results(List<Figure<R>> figures, List<Ratio<R>> ratios) {
    this.figures = figures;
    this.ratios = ratios;
  }

  public void add(String workload, Contender.Name contender, R run) {
    List<R> all = runs.computeIfAbsent(new Row(workload, contender), row -> new ArrayList<>());
    all.add(run);
    System.out.printf(
        "- %s; %s, run %d: %s%n",
        workload,
        contender.label(),
        all.size(),
        figures.stream()
            .map(figure -> figure.heading() + " " + figure.spread(List.of(run)))
            .collect(joining("; ")));
  }

  public void printTable() {
    if (runs.isEmpty()) {
      return;
    }
    List<String> headings = new ArrayList<>(List.of("workload", "contender"));
    figures.forEach(figure -> headings.add(figure.heading()));
    ratios.forEach(ratio -> headings.add(ratio.figure.heading() + " to " + ratio.to.label()));
    System.out.println();
    print(headings);
    print(Collections.nCopies(headings.size(), "---"));
    runs.forEach(
        (row, all) -> {
          List<String> cells = new ArrayList<>(List.of(row.workload, row.contender.label()));
          figures.forEach(figure -> cells.add(figure.spread(all)));
          ratios.forEach(ratio -> cells.add(text(ratio, row.workload, all)));
          print(cells);
        });
  }

  private String text(Ratio<R> ratio, String workload, List<R> own) {
    List<R> other = runs.get(new Row(workload, ratio.to));
    return other == null
        ? ""
        : String.format(
            Locale.ROOT, "%.2fx", ratio.figure.median(own) / ratio.figure.median(other));
  }

  private static void print(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
