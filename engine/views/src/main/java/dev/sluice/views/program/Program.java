package dev.sluice.views.program;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tables and statements that keep one view live. It depends only on the SELECT and on the
 * columns that it reads, so a view is rebuilt exactly when its program changes.
 *
 * @param shape the target
 * @param target the target's columns and indexes; absent for a sink
 * @param tables its private tables and queues
 * @param indexes those that the tables which it reads must have
 * @param inputs how the changes of those tables are queued
 * @param seeds statements that are run once, on the new tables
 * @param sweeps the inputs that a build must queue in full
 * @param steps in the order in which they are run
 * @param proof the SELECT, with each order that it left open fixed as the steps fix it; for a sink,
 *     the id of its plan
 * @param loose whether it picks one of several texts that are equal under their collation
 * @param probes queries that each give a reason for a key's row, or for its absence, or no row
 */
public record Program(
    Shape shape,
    @Nullable Table target,
    List<Table> tables,
    List<Lookup> indexes,
    List<Input> inputs,
    List<String> seeds,
    List<Input> sweeps,
    List<Step> steps,
    String proof,
    boolean loose,
    List<String> probes) {
  /** Stands for the condition on the queue's rows that a step has taken. */
  public static final String TAKEN = "\1";

  /** Stands for the table that is written: the target, or the one that is to replace it. */
  public static final String TARGET = "\2";

  /** Stands for the start of a private table's name, which each build has its own of. */
  public static final String OWN = "\5";

  /** Encloses the position of a key's value in a probe. */
  public static final String KEY = "\6";

  /** Starts the name of each index that Sluice adds for a view. */
  public static final String INDEX = "_sluice_";

  /**
   * A table that the view creates.
   *
   * @param name that of a private one, in the sluice database
   * @param columns their definitions, and the primary key's
   * @param indexes the others, as in {@link Lookup}
   * @param purpose what it holds, for people; nothing for a queue
   */
  public record Table(String name, List<String> columns, List<String> indexes, String purpose) {}

  /**
   * An index on a table that is read.
   *
   * @param columns those that any index may start with in its place; none if no other will do
   * @param parts the columns as DDL, with any prefix
   */
  public record Lookup(TableName table, List<String> columns, String parts) {}

  /**
   * One use of a table.
   *
   * @param columns those that matter to it
   * @param capture an INSERT into a queue, up to the sign that ends its SELECT list; the table's
   *     alias is s
   */
  public record Input(TableName table, List<String> columns, String capture) {}

  /**
   * What is done with the rows that are taken from one queue.
   *
   * @param whole whether all of them must be taken at once, and none cancels another
   * @param shown an expression that shows a queued row to people
   * @param rows the FROM clause for the rows that it may change, whose alias is s; or nothing
   * @param captures of the later steps that read those rows, as in {@link Input}
   * @param last whether those rows are the target's
   * @param statements of which the last ones evaluate the user's expressions, and the first does
   *     not
   */
  public record Step(
      String queue,
      boolean whole,
      String shown,
      String rows,
      List<String> captures,
      boolean last,
      List<String> statements) {}

  public boolean feedsSink() {
    return target == null;
  }

  public List<TableName> reads() {
    return inputs.stream().map(Input::table).distinct().toList();
  }

  /**
   * A SELECT as a derived table that the server does not merge, so its values have just their
   * types' digits.
   */
  public static String materialized(String select) {
    return "(" + select + " LIMIT 9223372036854775807)";
  }

  /**
   * The condition that some columns of an alias, given as SQL, have the key that a probe is given.
   */
  public static String hasKey(String alias, List<String> key) {
    return IntStream.range(0, key.size())
        .mapToObj(
            i ->
                "(%1$s = %2$s OR (%1$s IS NULL AND %2$s IS NULL))"
                    .formatted(alias + "." + key.get(i), KEY + i + KEY))
        .collect(joining(" AND "));
  }

  /** A probe with the values of its key, of which the word NULL is NULL. */
  public static String withKey(String probe, List<String> values, UnaryOperator<String> literal) {
    return Pattern.compile(KEY + "(\\d+)" + KEY)
        .matcher(probe)
        .replaceAll(
            place -> {
              String value = values.get(Integer.parseInt(place.group(1)));
              return Matcher.quoteReplacement(value.equals("NULL") ? value : literal.apply(value));
            });
  }
}
