package dev.sluice.cli.init;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.StoreSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The tables that an account can see, and the user's choice among them. */
final class TableChoice {
  private static final String KEY_REMEDY =
      "Sluice finds each row's copy by its key. Add a primary key, or a unique key on NOT NULL columns.";

  private final Catalog catalog;
  private final Prompts prompts;
  private final List<TableName> visible;

  TableChoice(Catalog catalog, Prompts prompts) {
    this.catalog = catalog;
    this.prompts = prompts;
    this.visible =
        catalog.tables().stream()
            .filter(name -> !name.database().equals(StoreSchema.DATABASE))
            .sorted(Comparator.comparing(TableName::database).thenComparing(TableName::table))
            .toList();
    if (visible.isEmpty()) {
      throw new Refusal(
          "This account can see no table.", "Connect as one that may read the tables to clean.");
    }
  }

  boolean exists(TableName name) {
    return visible.contains(name);
  }

  List<TableSchema> named(List<String> names) {
    List<TableSchema> tables = names.stream().map(this::find).distinct().toList();
    for (TableSchema table : tables) {
      if (table.keys().isEmpty()) {
        throw new Refusal(table.name() + " has no key.", KEY_REMEDY);
      }
    }
    return tables;
  }

  /** Lists the tables, and asks until the answer names some that have a key. */
  List<TableSchema> asked() {
    String database = database();
    List<TableSchema> all =
        visible.stream()
            .filter(name -> name.database().equals(database))
            .flatMap(name -> catalog.table(name).stream())
            .toList();
    List<TableSchema> keyed = all.stream().filter(table -> !table.keys().isEmpty()).toList();
    for (TableSchema table : all) {
      boolean usable = !table.keys().isEmpty();
      System.err.printf(
          "%4s  %s  (%s)%n",
          usable ? String.valueOf(keyed.indexOf(table) + 1) : "-",
          table.name(),
          usable ? "key " + String.join(", ", table.keys().get(0).columns()) : "no key");
    }
    if (keyed.isEmpty()) {
      throw new Refusal("No table of " + database + " has a key.", KEY_REMEDY);
    }
    if (keyed.size() < all.size()) {
      System.err.println("A table with no key cannot be chosen. " + KEY_REMEDY);
    }
    while (true) {
      String answer = answer("Tables to clean (numbers, or all)");
      List<TableSchema> chosen = answer.equalsIgnoreCase("all") ? keyed : pick(keyed, answer);
      if (!chosen.isEmpty()) {
        return chosen;
      }
      System.err.println("Give numbers from 1 to " + keyed.size() + ", as in: 1, 3");
    }
  }

  private String database() {
    List<String> databases = visible.stream().map(TableName::database).distinct().toList();
    if (databases.size() == 1) {
      return databases.get(0);
    }
    for (int i = 0; i < databases.size(); i++) {
      System.err.printf("%4d  %s%n", i + 1, databases.get(i));
    }
    while (true) {
      String answer = answer("Database (a number)");
      List<String> chosen = databases.contains(answer) ? List.of(answer) : pick(databases, answer);
      if (chosen.size() == 1) {
        return chosen.get(0);
      }
      System.err.println("Give one number from 1 to " + databases.size() + ".");
    }
  }

  private String answer(String question) {
    return prompts
        .ask(question)
        .orElseThrow(
            () ->
                new Refusal(
                    "No table was chosen.",
                    "Answer the question, or give --table DATABASE.TABLE."));
  }

  /** None, unless every part of the answer is the number of an item. */
  private static <T> List<T> pick(List<T> items, String answer) {
    List<T> chosen = new ArrayList<>();
    for (String part : Splitter.on(CharMatcher.anyOf(",， ")).omitEmptyStrings().split(answer)) {
      Integer number = Ints.tryParse(part);
      if (number == null || number < 1 || number > items.size()) {
        return List.of();
      }
      chosen.add(items.get(number - 1));
    }
    return chosen.stream().distinct().toList();
  }

  private TableSchema find(String written) {
    Optional<TableName> name = TableName.parse(written);
    if (name.isEmpty()) {
      throw new Refusal(
          written + " does not name a table with its database.",
          "Write it as database.table, with backticks around a part that holds a dot or a backtick.");
    }
    return name.flatMap(catalog::table)
        .orElseThrow(
            () ->
                new Refusal(
                    "This account can see no table " + name.get() + "; a view is not one.",
                    Spelling.hint(written, visible.stream().map(TableName::toString).toList())));
  }
}
