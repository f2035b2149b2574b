package dev.sluice.views;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes SELECTs of every shape that a view may have. Each table, derived or not, has the columns k
 * and n (numbers), c and s (text) and d (a decimal), and each order is complete.
 */
final class RandomSelects {
  private static final List<String> COLUMNS = List.of("k", "n", "c", "s", "d");

  private final Random random;
  private final List<String> tables;
  private final boolean postgres;
  private int aliases;

  /** Whether the last SELECT may show either of two spellings that its collation takes for one. */
  boolean caseBlind;

  RandomSelects(Random random, List<String> tables, boolean postgres) {
    this.postgres = postgres;
    this.random = random;
    this.tables = tables;
  }

  String next() {
    caseBlind = false;
    if (chance(8)) {
      String body = select(1);
      return "WITH w AS ("
          + body
          + ") SELECT x.k, y.n, x.c, y.s, y.d FROM w x "
          + pick("JOIN", "LEFT JOIN")
          + " w y ON y.k = x.n";
    }
    return select(2);
  }

  private String select(int depth) {
    return switch (random.nextInt(11)) {
      case 0, 1, 2 -> grouped(depth);
      case 3 -> ranked(depth);
      case 4 ->
          plain(depth - 1, "")
              + " UNION ALL "
              + (chance(2) ? plain(depth - 1, "") : grouped(depth - 1));
      case 5 ->
          blind(chance(3) ? plain(0, "") + " UNION " + plain(0, "") : plain(depth, "DISTINCT "));
      default -> plain(depth, "");
    };
  }

  private String plain(int depth, String distinct) {
    List<String> in = new ArrayList<>();
    String from = from(depth, in);
    return "SELECT " + distinct + items(in) + from;
  }

  private String items(List<String> in) {
    return "%s AS k, %s AS n, %s AS c, %s AS s, %s AS d"
        .formatted(
            chance(3) ? number(in) : in.get(0) + ".k",
            chance(4)
                ? subquery(in, pick("COUNT(*)", "MAX(#.n)", "COUNT(DISTINCT #.s)"), "")
                : chance(3)
                    ? (postgres ? "COALESCE(" : "IFNULL(") + number(in) + ", 1) + 1"
                    : number(in),
            chance(3) ? text(in) : in.get(0) + ".c",
            chance(6)
                ? subquery(in, "#.s", " ORDER BY #.n DESC, #.k, #.c LIMIT 1")
                : chance(5) ? "CONCAT(" + text(in) + ", 'x')" : text(in),
            chance(6) ? subquery(in, "SUM(#.d)", "") : pick(in) + ".d");
  }

  private String grouped(int depth) {
    List<String> in = new ArrayList<>();
    String from = from(depth, in);
    List<String> keys = new ArrayList<>();
    String k = "COUNT(*)";
    String c = blind(pick("MIN(", "MAX(") + text(in) + ")");
    if (!chance(3)) {
      k = chance(4) ? number(in) + " % 2" : number(in);
      keys.add(k);
    }
    if (chance(2)) {
      c = chance(4) ? "UPPER(" + text(in) + ")" : text(in);
      keys.add(c);
    }
    String n =
        pick(
            "COUNT(" + number(in) + ")",
            "MIN(" + number(in) + ")",
            "MAX(" + number(in) + ") - COUNT(*)",
            "COUNT(DISTINCT " + text(in) + ")",
            (postgres ? "COUNT(%s) FILTER (WHERE %s > 2)" : "COUNT(DISTINCT %s, %s)")
                .formatted(text(in), number(in)));
    String joined = text(in);
    String s =
        postgres
            ? pick(
                    "string_agg(#, '' ORDER BY # DESC)",
                    "string_agg(DISTINCT #, ',')",
                    "(jsonb_agg(# ORDER BY # DESC NULLS LAST) FILTER (WHERE # <> 'a'))::text",
                    "MAX(#)")
                .replace("#", joined)
            : pick(
                "CAST(GROUP_CONCAT("
                    + joined
                    + " ORDER BY "
                    + joined
                    + " DESC SEPARATOR '') AS CHAR(40)) COLLATE utf8mb4_general_ci",
                "CAST(GROUP_CONCAT(DISTINCT "
                    + joined
                    + " ORDER BY "
                    + joined
                    + ") AS CHAR(40)) COLLATE utf8mb4_general_ci",
                "MAX(" + joined + ")");
    String d =
        pick("SUM(", "AVG(", "SUM(DISTINCT ", "AVG(DISTINCT ", "MIN(", "SUM(2 * ")
            + pick(in)
            + ".d)";
    return "SELECT %s AS k, %s AS n, %s AS c, %s AS s, %s AS d"
            .formatted(k, n, c, s, d.startsWith("AVG") && depth < 2 ? "ROUND(" + d + ", 2)" : d)
        + from
        + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys))
        + (chance(4)
            ? " HAVING " + pick("COUNT(*) > 1", "SUM(" + number(in) + ") > 3 AND COUNT(*) < 5")
            : "");
  }

  private String ranked(int depth) {
    List<String> in = new ArrayList<>();
    String from = from(depth - 1, in);
    String order =
        in.stream()
            .flatMap(alias -> COLUMNS.stream().map(column -> alias + "." + column))
            .collect(joining(", "));
    String window =
        pick(
                "",
                "PARTITION BY " + number(in),
                "PARTITION BY " + text(in),
                "PARTITION BY " + text(in) + ", " + number(in))
            + " ORDER BY "
            + pick(in)
            + ".d"
            + (postgres ? pick("", " DESC", " DESC NULLS LAST", " NULLS FIRST") : pick("", " DESC"))
            + ", "
            + order;
    String alias = "a" + aliases++;
    return blind(
        "SELECT k, %s AS n, c, s, d FROM (SELECT %s, ROW_NUMBER() OVER (%s) AS place%s) %s WHERE place %s"
            .formatted(
                pick("n", "place"),
                items(in),
                window,
                from,
                alias,
                pick("= 1", "<= 2", "< 4", "BETWEEN 2 AND 3")));
  }

  private String from(int depth, List<String> in) {
    StringBuilder from = new StringBuilder(" FROM ");
    List<String> where = new ArrayList<>();
    for (int count = 1 + random.nextInt(3); in.size() < count; ) {
      String alias = "a" + aliases++;
      String table =
          (depth > 0 && chance(4) ? "(" + select(depth - 1) + ")" : pick(tables)) + " " + alias;
      from.append(
          in.isEmpty()
              ? table
              : pick(" JOIN ", " LEFT JOIN ")
                  + table
                  + " ON "
                  + link(alias, in)
                  + (chance(4) ? " AND " + filter(List.of(alias)) : ""));
      in.add(alias);
    }
    if (chance(3)) {
      where.add(filter(in));
    }
    if (chance(4)) {
      String alias = "a" + aliases++;
      where.add(
          pick(
              pick("EXISTS ", "NOT EXISTS ") + subquery(in, "*", ""),
              number(in)
                  + " IN (SELECT "
                  + alias
                  + ".n FROM "
                  + pick(tables)
                  + " "
                  + alias
                  + " WHERE "
                  + filter(List.of(alias))
                  + ")",
              text(in)
                  + " IN (SELECT "
                  + alias
                  + ".s FROM "
                  + pick(tables)
                  + " "
                  + alias
                  + " GROUP BY "
                  + alias
                  + ".s HAVING COUNT(*) > 1)",
              "(" + filter(in) + " OR " + subquery(in, "COUNT(*)", "") + " > 1)"));
    }
    return from + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
  }

  /** A # stands for its own table. */
  private String subquery(List<String> in, String item, String tail) {
    String alias = "a" + aliases++;
    String from = pick(tables.subList(0, 3)) + " " + alias;
    if (chance(4)) {
      String other = "a" + aliases++;
      from +=
          pick(" JOIN ", " LEFT JOIN ")
              + pick(tables)
              + " "
              + other
              + " ON "
              + link(other, List.of(alias));
    }
    return ("(SELECT "
            + item
            + " FROM "
            + from
            + " WHERE "
            + link(alias, in)
            + (chance(3) ? " AND " + filter(List.of(alias, pick(in))) : "")
            + tail
            + ")")
        .replace("#", alias);
  }

  private String link(String alias, List<String> in) {
    String byNumber = alias + pick(".k", ".k", ".n") + " = " + number(in);
    String byText = text(in) + " = " + alias + pick(".c", ".c", ".s");
    return pick(byNumber, byNumber, byText, byNumber + " AND " + byText);
  }

  private String filter(List<String> in) {
    return pick(
        number(in) + " > 1",
        number(in) + " <> " + number(in),
        text(in) + " IS NULL",
        text(in) + " <> 'a'",
        pick(in) + ".d BETWEEN 1 AND 7",
        "(" + number(in) + " = 2 OR " + text(in) + " = 'B')");
  }

  private String number(List<String> in) {
    return pick(in) + pick(".k", ".n");
  }

  private String text(List<String> in) {
    return pick(in) + pick(".c", ".s");
  }

  private String blind(String sql) {
    caseBlind = true;
    return sql;
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
