package dev.sluice.core.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table's columns and rules at one moment. It holds no secret and no row.
 *
 * @param name the name of its entry
 * @param source the source table
 * @param target the target table, which for a sink is its mirror
 * @param sink absent where the target is a table
 * @param rules the rules as written
 * @param keySize how many of the first {@code carried} columns, and of the first outputs, are the
 *     key
 * @param carried the source columns in a record; an omitted one is there only if a rule reads it
 * @param outputs the target columns that are written
 * @param shard absent unless other tables share the target
 * @param parents the tables whose changes cascade into the source table
 * @param facts what the rules need to know of the source server, such as its collations
 */
public record Plan(
    String name,
    TableSchema source,
    TableSchema target,
    @Nullable Sink sink,
    RuleSet rules,
    int keySize,
    List<Column> carried,
    List<Output> outputs,
    @Nullable Shard shard,
    List<Parent> parents,
    Map<String, String> facts) {

  /** Starts the name of the fact that describes a function of the user's. */
  public static final String USER_FUNCTION = "function ";

  /** The fact that holds the fingerprint of the mask key, where a column is masked. */
  public static final String MASK_KEY = "mask-key";

  /** The fact that holds the source's date, where a rule reads it. */
  public static final String TODAY = "today";

  /** The fact that names the target's kind of database, unless that is MySQL. */
  public static final String TARGET_KIND = "target";

  /** The fact that lists the outputs that hold JSON, where the sink writes them as such. */
  public static final String JSON_OUTPUTS = "json";

  /** A digest of the whole plan. It is computed on each call. */
  public String id() {
    return Hashing.sha256().hashString(StoredJson.write(this), UTF_8).toString().substring(0, 16);
  }

  /** Whether the source has no key. */
  public boolean keyless() {
    return keySize == 0;
  }

  /** Whether rows are passed on and not kept: those without a key, on their way to a sink. */
  public boolean passesOn() {
    return keyless() && sink != null;
  }

  public boolean marksDeletes() {
    return rules.mode() == RuleSet.Mode.MARKING;
  }

  /** Where {@code _deleted_at} is among the outputs, or -1 if deletes are not marked. */
  public int markPosition() {
    return marksDeletes() ? Column.indexOf(storedColumns(), OwnColumns.DELETED_AT.name()) : -1;
  }

  /** How many of the first outputs are the key in the target. */
  public int storedKeySize() {
    return keyless() && sink == null ? OwnColumns.KEY.size() : keySize;
  }

  public List<Column> storedKey() {
    return storedColumns().subList(0, storedKeySize());
  }

  public List<Column> keyColumns() {
    return carried.subList(0, keySize);
  }

  /** The carried columns that the source table has. Those of {@link Provenance} follow them. */
  public List<Column> ownColumns() {
    return carried.stream().filter(source.columns()::contains).toList();
  }

  /** The names of the columns that tell the target's rows apart. */
  public List<String> targetKey() {
    return Stream.concat(
            shard != null && shard.inKey() ? shard.marks().keySet().stream() : Stream.empty(),
            Column.names(storedKey()).stream())
        .toList();
  }

  public Plan withTables(TableSchema newSource, TableSchema newTarget, List<Parent> newParents) {
    return new Plan(
        name,
        newSource,
        newTarget,
        sink,
        rules,
        keySize,
        carried,
        outputs,
        shard,
        newParents,
        facts);
  }

  public Plan withShard(Shard other) {
    return new Plan(
        name, source, target, sink, rules, keySize, carried, outputs, other, parents, facts);
  }

  /** Whether another plan can change the row of one of this plan's keys. */
  public boolean sharesKeys() {
    return shard != null && !shard.inKey();
  }

  public List<Column> storedColumns() {
    return outputs.stream().map(Output::stored).toList();
  }

  public Optional<Output> output(String name) {
    return outputs.stream().filter(output -> output.name().equalsIgnoreCase(name)).findFirst();
  }

  /** The output that a source column, or a column that {@code set} adds, goes to. */
  public Optional<Output> outputOf(String source) {
    return outputs.stream()
        .filter(
            output ->
                output.origin() == Output.Origin.COPIED
                    || output.origin() == Output.Origin.COMPUTED)
        .filter(output -> output.source().equalsIgnoreCase(source))
        .findFirst();
  }

  /** The set rule of a computed output. */
  public RuleSet.Rule ruleOf(Output output) {
    return rules.set().stream()
        .filter(rule -> rule.name().equalsIgnoreCase(output.source()))
        .findFirst()
        .orElseThrow();
  }

  /** False if the rule calls a function that the servers do not have. */
  public boolean serverComputes(RuleSet.Rule rule) {
    return facts.keySet().stream()
        .noneMatch(
            fact ->
                fact.startsWith(USER_FUNCTION)
                    && rule.mayName(fact.substring(USER_FUNCTION.length())));
  }

  /** Whether nothing of the source is omitted, masked, replaced or held back. */
  public boolean copiesEveryColumn() {
    return outputs.stream().filter(Output::copies).count() == source.columns().size();
  }

  /** Whether two rows with different keys can clash in the target. */
  public boolean targetHasSecondUniqueKey() {
    return target.indexes().stream()
        .filter(Index::unique)
        .anyMatch(
            index ->
                !targetKey().stream()
                        .allMatch(
                            column -> index.columns().stream().anyMatch(column::equalsIgnoreCase))
                    || (usesPrefix(index)
                        && source.indexes().stream()
                            .noneMatch(own -> own.unique() && own.parts().equals(index.parts()))));
  }

  /** Whether the database compares keys as {@link dev.sluice.core.value.Key} does. */
  public boolean keysCompareExactly() {
    return keyColumns().stream()
            .map(column -> column.type().family())
            .noneMatch(family -> family == Family.TEXT || family == Family.REAL)
        && !hasPrefixKey();
  }

  /** Whether a unique key of the target takes only the start of a value. */
  public boolean hasPrefixKey() {
    return target.indexes().stream().filter(Index::unique).anyMatch(Plan::usesPrefix);
  }

  private static boolean usesPrefix(Index index) {
    return index.parts().stream().anyMatch(part -> part.prefix() > 0);
  }
}
