package dev.sluice.planning.draft;

import com.google.common.collect.Lists;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Glob;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.store.Stores;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the column names that an entry gives, apart from those inside its expressions. */
record NameChecks(
    TableEntry entry,
    TableSchema source,
    Admission admission,
    @Nullable Plan previous,
    Consumer<Problem> problems) {
  private static final int LONGEST_NAME = 64;

  /** A name that fits no column is a typo, and the intended column would leak or go missing. */
  void checkWritten() {
    RuleSet own = entry.descent().binding();
    RuleSet before = previous == null ? RuleSet.NONE : previous.rules();
    for (String name : own.omit()) {
      boolean hidden =
          admission.hidden().stream().anyMatch(column -> Glob.matches(name, column, true));
      if (!hidden && (previous == null || Column.indexOf(previous.target().columns(), name) < 0)) {
        require("omit", name, Glob.isPattern(name) ? before.omit() : List.of(), "omit");
      }
      if (entry.rules().sets(name)) {
        problem(
            "omit." + name,
            "The column " + name + " is both set and omitted.",
            "Remove one of the two.");
      }
    }
    own.only().forEach(name -> require("only", name, before.only(), "copy"));
    own.mask()
        .forEach(
            each ->
                require(
                    "mask",
                    each.column(),
                    Lists.transform(before.mask(), RuleSet.Masked::column),
                    "mask"));
    own.rename()
        .forEach(
            each ->
                require(
                    "rename",
                    each.column(),
                    Lists.transform(before.rename(), RuleSet.Renamed::column),
                    "rename"));
    for (String name : Stores.cells(entry.sink())) {
      if (Column.indexOf(source.columns(), name) < 0 && !entry.rules().sets(name)) {
        problem(
            "cells",
            source.name() + " has no column " + name + " to write.",
            Spelling.hint(name, Column.names(source.columns())));
      }
    }
    entry.rules().set().forEach(rule -> checkSpelling("set." + rule.name(), rule.name()));
  }

  /**
   * Each column of the clean row needs a name of its own, and a shard's mark must stay as it is.
   */
  void checkProducts(List<Draft.Product> products, @Nullable Shard shard) {
    Map<String, Draft.Product> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Draft.Product product : products) {
      String name = product.column().name();
      boolean renamed = !name.equals(product.source());
      Draft.Product twin = seen.put(name, product);
      if (renamed) {
        checkSpelling("rename." + product.source(), name);
      }
      if (twin != null) {
        problem(
            "rename." + (renamed ? product : twin).source(),
            "The clean copy of " + source.name() + " would have two columns named " + name + ".",
            "Give " + twin.source() + " another name under rename, or omit it.");
      }
      if (shard != null
          && shard.marks().containsKey(product.source())
          && (renamed || product.mask() != null)) {
        problem(
            "key",
            "The column "
                + product.source()
                + " names the shard, so it cannot be masked or renamed.",
            "Give it its name under set, and no mask.");
      }
    }
    if (products.stream().allMatch(product -> product.origin() == Output.Origin.OWN)) {
      problem(
          "from",
          "The rules leave no column of " + source.name() + ".",
          "Keep one, or leave the table out.");
    }
  }

  /** A name that the last plan had may have lost its column since. */
  private void require(String key, String name, List<String> inLastPlan, String verb) {
    List<String> names =
        Stream.concat(
                Column.names(source.columns()).stream(),
                entry.descent().binding().set().stream().map(RuleSet.Rule::name))
            .toList();
    if (!inLastPlan.contains(name)
        && Stream.concat(names.stream(), entry.rules().set().stream().map(RuleSet.Rule::name))
            .noneMatch(column -> Glob.matches(name, column, true))) {
      problem(
          key + "." + name,
          source.name() + " has no column " + name + " to " + verb + ".",
          Spelling.hint(name, names));
    }
  }

  private void checkSpelling(String part, String name) {
    if (name.length() > LONGEST_NAME
        || name.endsWith(" ")
        || name.chars().anyMatch(c -> c == 0 || Character.isSurrogate((char) c))) {
      problem(
          part,
          "No column can have the name " + name + ".",
          "Use at most 64 characters, with no emoji and no space at the end.");
    }
  }

  private void problem(String part, String cause, String remedy) {
    problems.accept(entry.problem(part, cause, remedy));
  }
}
