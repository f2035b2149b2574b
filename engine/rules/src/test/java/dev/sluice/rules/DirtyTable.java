package dev.sluice.rules;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A table of many column types and collations, filled with awkward values. */
final class DirtyTable {
  static final TableName NAME = new TableName("dirty", "t");

  /** Each is an SQL literal without its quotes. */
  static final List<String> TEXTS =
      list(
          """
          | |a|A|a |  a b  |ab|AB|abc|aaa|aXbxc|a,b,,c|a\\tb|a\\n|b\\r\\n|a\\0|é|É|e|e\u0301|Straße|STRASSE|ß|ss\
          |Ångström|İı|ǅ|𐐀ẞ|ﬁn|Ω≈ç|Йод|И\u0306од|l·l|เก|中文|张三 |中|한글|😀|a😁b|\u00a0x\u3000|１２|%|_|a%c|a\\\\b|it''s\
          |0|1|-1|12|007|12abc| 3.5|-0.50|1e3|.5|+7|9007199254740993|18446744073709551615|1,234.5\
          |ann@example.org| Bob@Example.ORG |138-0000-1111|N/A|null|x|y""");

  static final List<String> DATE_TEXTS =
      list(
          """
          2024-01-31|2024-02-29 23:59:59|2023-02-29|2024/3/5|24-3-5|20240131|20240131123000|1999-12-31 23:59:59.999999\
          |2024-01-31T08:05:09.5| 2024-01-05 |2024-13-01|0000-00-00|2024-00-10|2024-06-00|31/12/2024|1/2/24|5 Jan 2024\
          |March 3rd, 2021|10:30:15 PM|12:05|2024年1月5日|2024-01-31 25:00:00|2024-01-31 10:20|n/a||2024|2024-05|2024-01-31T10:20:30Z|2024.1.5 about""");

  private static final List<String> JSON =
      list(
          """
          {"a": 1, "b": "x"}|{"a":"X","b":[1,2.50,{"c":null}]}|{"b": {"c": true}, "a": false}|[1, "a", [2]]|"a"|5|null\
          |{"a":"\\\\u00e9\\\\n\\\\"","k y":-1.5e2}|{"a": "12", "中": "文😀"}|{"a":null,"b":[]}|{ }|{"a":1,"a":2}|{"a":0,"b":""}""");

  private static final List<String> BROKEN_JSON =
      list("{\"a\": 1,|{\"a\": 1} x||abc|{'' a'': 1}|\"a|[1,]");
  private static final List<String> SMALL = list("0|1|2|3|5|10|-1|-2|-7|24|100|127|-128");
  private static final List<String> DATES =
      list(
          "2024-01-31|2024-02-29|2023-12-31|2021-01-03|1970-01-01|1969-07-20|9999-12-31|1000-01-01|2024-01-05|0000-00-00|2024-00-00|2023-02-30");
  private static final List<String> MOMENTS =
      list(
          "2024-01-31 00:00:00|2024-01-31 12:30:45.123456|2024-02-29 23:59:59.999999|2023-12-31 16:00:00.5"
              + "|2021-01-03 07:08:09|1999-12-31 23:59:59|2024-11-03 01:30:00|2038-01-01 00:00:00|0000-00-00 00:00:00");

  /** A column, with the placeholder of {@link RandomRules} that may stand for it. */
  record Field(String name, char sort, String declaration, List<String> values) {}

  private DirtyTable() {}

  static List<Field> fields(boolean mariaDb) {
    List<Field> fields =
        new ArrayList<>(
            List.of(
                new Field("tiny", 'I', "TINYINT", SMALL),
                new Field(
                    "年龄",
                    'I',
                    "INT NOT NULL",
                    list("0|9|10|18|65|-40|2147483647|-2147483648|20240131")),
                new Field("usmall", 'I', "SMALLINT UNSIGNED", list("0|1|4|7|255|65535")),
                new Field(
                    "big",
                    'I',
                    "BIGINT",
                    list(
                        "0|1|-3|12|1706659200|9007199254740993|9223372036854775807|-9223372036854775808")),
                new Field(
                    "ubig",
                    'I',
                    "BIGINT UNSIGNED",
                    list("0|2|12|1000|9223372036854775808|18446744073709551615")),
                new Field("yr", 'I', "YEAR", list("0000|1999|2024")),
                new Field("bits", 'I', "BIT(8)", list("\\0|\\t|a")),
                new Field(
                    "price",
                    'N',
                    "DECIMAL(10,2)",
                    list("0|0.5|-0.5|1|2.5|19.99|-1234.55|99999999.99")),
                new Field(
                    "wide",
                    'N',
                    "DECIMAL(30,10)",
                    list("0|1|0.0000000001|-2.5|3.1415926535|12345678901234567890.5")),
                new Field(
                    "dbl",
                    'N',
                    "DOUBLE",
                    list("0|1|0.1|2.5|-3.5|1e15|1.2345678901234567e-7|1e100|123456.789")),
                new Field("flt", 'N', "FLOAT", list("0|1|1.1|-2.5|1234567|3e20")),
                new Field("fixed", 'N', "DOUBLE(10,2)", list("0|1|0.1|2.5|-19.99")),
                new Field("dt", 'D', "DATE", DATES),
                new Field("dtm", 'D', "DATETIME", MOMENTS),
                new Field("dtm6", 'D', "DATETIME(6)", MOMENTS),
                new Field("ts", 'D', "TIMESTAMP(3) NULL", MOMENTS),
                new Field(
                    "tm", 'T', "TIME", list("00:00:00|12:30:45|-01:02:03|100:00:00|23:59:59")),
                new Field(
                    "tm2", 'T', "TIME(2)", list("00:00:00|12:30:45.5|-00:00:00.25|838:59:58.99")),
                new Field("state", 'S', "ENUM('a','Active','12','é')", list("a|Active|12|é|none")),
                new Field("tags", 'S', "SET('x','y','a')", list("|x|y,a|x,y,a")),
                new Field("code", 'S', "CHAR(20)", TEXTS),
                new Field("body", 'S', "TEXT", TEXTS),
                new Field("raw", 'S', "VARBINARY(30)", TEXTS),
                new Field("written", 'W', "VARCHAR(40)", DATE_TEXTS),
                new Field("doc", 'J', "JSON", JSON),
                new Field(
                    "loose",
                    'J',
                    "VARCHAR(80)",
                    Stream.concat(JSON.stream(), BROKEN_JSON.stream()).toList())));
    String collations =
        "utf8mb4_general_ci|utf8mb4_unicode_ci|utf8mb4_unicode_520_ci|utf8mb4_bin|utf8mb3_general_ci|utf8mb3_bin"
            + "|latin1_swedish_ci|latin1_bin|gbk_chinese_ci|ascii_general_ci|"
            + (mariaDb
                ? "utf8mb4_uca1400_ai_ci|utf8mb4_general_nopad_ci"
                : "utf8mb4_0900_ai_ci|utf8mb4_0900_as_cs|utf8mb4_0900_bin");
    for (String collation : list(collations)) {
      fields.add(new Field("s_" + collation, 'S', "VARCHAR(30) COLLATE " + collation, TEXTS));
    }
    return fields;
  }

  /** Makes the table anew. The session must be one that may change its SQL mode. */
  static void create(Session session, Random random, int rows) {
    List<Field> fields = fields(session.isMariaDb());
    session.execute("SET sql_mode = 'ALLOW_INVALID_DATES'");
    session.execute("CREATE DATABASE IF NOT EXISTS dirty CHARACTER SET utf8mb4");
    session.execute("DROP TABLE IF EXISTS dirty.t");
    session.execute(
        fields.stream()
            .map(field -> "`" + field.name + "` " + field.declaration)
            .collect(joining(", ", "CREATE TABLE dirty.t (id INT PRIMARY KEY, ", ")")));
    StringJoiner values = new StringJoiner(", ");
    for (int id = 0; id < rows; id++) {
      values.add(
          fields.stream()
              .map(field -> value(field, random))
              .collect(joining(", ", "(" + id + ", ", ")")));
    }
    session.execute("INSERT INTO dirty.t VALUES " + values);
  }

  private static String value(Field field, Random random) {
    boolean absent = random.nextInt(12) == 0 && !field.declaration.contains("NOT NULL");
    return absent ? "NULL" : "'" + field.values.get(random.nextInt(field.values.size())) + "'";
  }

  static List<String> list(String items) {
    return Splitter.on('|').splitToList(items);
  }
}
