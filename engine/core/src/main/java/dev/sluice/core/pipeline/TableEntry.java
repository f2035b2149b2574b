package dev.sluice.core.pipeline;

import com.alibaba.fastjson2.JSON;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry under {@code tables}.
 *
 * @param from the source table; for shards their pattern, until the entry stands for one of them
 * @param origin what kind of source that is
 * @param to the target table, which for a sink is its mirror
 * @param sink absent where the target is a table
 * @param rules what is kept, set and omitted
 * @param admit the new columns that may come in, or {@code *} for all
 * @param key the key's columns, or none for the source's own key
 * @param droppedTo the table for the rows that the rules drop, if there is one
 * @param onePer absent where duplicates stay
 * @param adopt whether a target that already holds rows may be taken over
 * @param api absent where the table has no name under {@code /api/}
 * @param stream its name, if it can be deployed and undeployed while the pipeline runs
 * @param line where the entry starts
 * @param lines where its parts are: each key, and each name under one, as in {@code keep.NAME}
 * @param descent the entries of the file that it came from
 */
public record TableEntry(
    TableName from,
    Origin origin,
    TableName to,
    @Nullable Sink sink,
    RuleSet rules,
    List<String> admit,
    List<String> key,
    @Nullable TableName droppedTo,
    @Nullable OnePer onePer,
    boolean adopt,
    @Nullable TableApi api,
    @Nullable String stream,
    int line,
    Map<String, Integer> lines,
    Descent descent) {

  /** An entry from one table to another, with no further settings. */
  public static TableEntry of(TableName from, TableName to, RuleSet rules) {
    return new TableEntry(
        from,
        new Origin.Table(),
        to,
        null,
        rules,
        List.of(),
        List.of(),
        null,
        null,
        false,
        null,
        null,
        0,
        Map.of(),
        Descent.of(rules));
  }

  /** What its state, counts and rejects are kept and shown under. */
  public String name() {
    return origin instanceof Origin.Shards || isPattern() || sink != null
        ? namePrefix() + source()
        : destination();
  }

  /** The start of the names of all of a target's shards. */
  public String namePrefix() {
    return destination() + " from ";
  }

  /** The {@code to} of the file. */
  public String destination() {
    return sink == null ? to.toString() : sink.toString();
  }

  /** The {@code from} of the file, or one of its shards. */
  public String source() {
    if (from.equals(Origin.Select.SOURCE)) {
      return "a SELECT";
    }
    return origin instanceof Origin.Topic topic ? "kafka:" + topic.name() : from.toString();
  }

  public boolean hasTargetOf(TableEntry other) {
    return to.equals(other.to);
  }

  public int lineOf(String part) {
    return lines.getOrDefault(part, line);
  }

  /** A problem on the line of one of its parts. */
  public Problem problem(String part, String cause, String remedy) {
    return new Problem(lineOf(part), cause, remedy);
  }

  public TableEntry withTables(TableName source, Origin newOrigin, TableName target) {
    return new TableEntry(
        source, newOrigin, target, sink, rules, admit, key, droppedTo, onePer, adopt, api, stream,
        line, lines, descent);
  }

  /**
   * With rules of its own that stand in no file, and the places that their problems are to name.
   */
  public TableEntry withOwnRules(RuleSet own, Map<String, Integer> places) {
    RuleSet all =
        descent.patterns().stream()
            .map(TableEntry::rules)
            .reduce(RuleSet.NONE, RuleSet::and)
            .and(own);
    return new TableEntry(
        from,
        origin,
        to,
        sink,
        all,
        admit,
        key,
        droppedTo,
        onePer,
        adopt,
        api,
        stream,
        0,
        places,
        new Descent(descent.patterns(), own, descent.droppedFrom(), descent.forViews()));
  }

  /** Whether its rows come from a JSON topic, and not from the source server. */
  public boolean readsTopic() {
    return origin instanceof Origin.Topic;
  }

  /** Whether its target is kept equal to a SELECT over other tables of the target server. */
  public boolean isView() {
    return origin instanceof Origin.Select;
  }

  /** Whether it sends a view's rows to a sink. It is then written as a view is, and is one. */
  public boolean isRelay() {
    return isView() && sink != null;
  }

  /** Whether its target is a table in the sluice database that only views read. */
  public boolean isPrivate() {
    return descent.forViews();
  }

  /** Whether it is the private copy of a source table, which no entry of the file describes. */
  public boolean isCopy() {
    return isPrivate() && onePer == null;
  }

  /** Whether it stands for many tables, each with a target of its own. */
  public boolean isPattern() {
    return origin instanceof Origin.Each;
  }

  /** Equal for two entries that give a target the same rows, wherever they stand in the file. */
  public List<Object> meaning() {
    return List.of(
        from,
        origin instanceof Origin.Shards shards
            ? new Origin.Shards(shards.pattern(), shards.uniqueKeys(), List.of())
            : origin,
        to,
        Optional.ofNullable(sink).map(JSON::toJSONString),
        rules,
        admit,
        key,
        Optional.ofNullable(droppedTo),
        Optional.ofNullable(onePer),
        adopt);
  }

  /** With only those of its rules that apply to its table. */
  public TableEntry withTailored(RuleSet applying) {
    return new TableEntry(
        from, origin, to, sink, applying, admit, key, droppedTo, onePer, adopt, api, stream, line,
        lines, descent);
  }

  /** Whether its source, as it is written, names a table or matches it. */
  public boolean mayRead(TableName table) {
    return !readsTopic()
        && (from.equalsIgnoreCase(table)
            || (TablePattern.isPattern(from)
                && !new TablePattern(from).among(List.of(table)).isEmpty()));
  }
}
