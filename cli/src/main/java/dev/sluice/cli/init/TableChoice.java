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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The tables that an account can see, and the user's choice among them. */
final class TableChoice {
  /** Some tables, and the databases that were chosen whole. */
  record Chosen(List<TableSchema> tables, Set<String> whole) {}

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

  Chosen named(List<String> names, List<String> databases) {
    Set<String> whole = new LinkedHashSet<>(databases);
    List<TableSchema> tables = new ArrayList<>();
    for (String written : names) {
      TableName.parse(written)
          .filter(name -> name.table().equals("*"))
          .ifPresentOrElse(name -> whole.add(name.database()), () -> tables.add(find(written)));
    }
    whole.forEach(database -> tables.addAll(tablesOf(database)));
    return new Chosen(tables.stream().distinct().toList(), whole);
  }

  private List<TableSchema> tablesOf(String database) {
    List<TableName> names =
        visible.stream().filter(name -> name.database().equals(database)).toList();
    if (names.isEmpty()) {
      throw new Refusal(
          "This account can see no table in a database " + database + ".",
          Spelling.hint(database, visible.stream().map(TableName::database).distinct().toList()));
    }
    Map<TableName, TableSchema> schemas = catalog.describe(Set.copyOf(names));
    return names.stream().map(schemas::get).filter(Objects::nonNull).toList();
  }

  /** Lists the tables, and asks until the answer names some. */
  Chosen asked() {
    String database = database();
    List<TableSchema> all = tablesOf(database);
    for (TableSchema table : all) {
      System.err.printf(
          "%4d  %s  (%s)%n",
          all.indexOf(table) + 1,
          table.name(),
          table.keys().isEmpty()
              ? "no key"
              : "key " + String.join(", ", table.keys().get(0).columns()));
    }
    while (true) {
      String answer = answer("Tables to clean (numbers, or all)");
      if (answer.equalsIgnoreCase("all")) {
        return new Chosen(all, Set.of(database));
      }
      List<TableSchema> chosen = pick(all, answer);
      if (!chosen.isEmpty()) {
        return new Chosen(chosen, Set.of());
      }
      System.err.println("Give numbers from 1 to " + all.size() + ", as in: 1, 3");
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
                    "Answer the question, or give --table DATABASE.TABLE or --database DATABASE."));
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
