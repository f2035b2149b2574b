package dev.sluice.core.pipeline;

import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file.
 *
 * @param file where it was read from
 * @param name names its topics, its topology and its rows in the {@code sluice} database
 * @param dataDir where the embedded parts keep their state
 * @param source the server that is read
 * @param target the server that is written
 * @param kafka absent for an embedded broker
 * @param canal absent for Canal in this process
 * @param lanes how many lanes are written in parallel
 * @param workers how many Storm workers run the topology on a cluster
 * @param retention how much Kafka keeps of applied records
 * @param harmless the tables whose statement-logged writes change no followed table
 * @param scans what scans may ask of the source
 * @param audit absent when the audit is off
 * @param http absent when no HTTP is served
 * @param maskKey absent when the file gives none
 * @param written the file's entries, less the undeployed streams
 * @param undeployed those streams
 * @param tables the entries that run: one for each table, once the names are resolved
 * @param views the entries that are views, each after those that it reads, once the names are
 *     resolved
 * @param notes the tables of patterns that do not run, and why
 */
public record Pipeline(
    Path file,
    String name,
    Path dataDir,
    Account source,
    Account target,
    @Nullable KafkaAccess kafka,
    @Nullable CanalAccess canal,
    int lanes,
    int workers,
    Retention retention,
    List<TablePattern> harmless,
    ScanLimits scans,
    @Nullable AuditSchedule audit,
    @Nullable HttpAccess http,
    @Nullable MaskKey maskKey,
    List<TableEntry> written,
    List<TableEntry> undeployed,
    List<TableEntry> tables,
    List<TableEntry> views,
    List<String> notes) {
  /** Every entry that runs. */
  public List<TableEntry> running() {
    return Stream.concat(tables.stream(), views.stream()).toList();
  }

  /** The private tables that a view reads, and then the entry itself. */
  public Stream<TableEntry> withPrivateInputs(TableEntry entry) {
    return Stream.concat(
        tables.stream()
            .filter(
                table ->
                    table.isPrivate()
                        && entry.origin() instanceof Origin.Select select
                        && select.inputs().containsValue(table.to())),
        Stream.of(entry));
  }

  /** The entries whose rows come through the binlog. */
  public List<TableEntry> sourceTables() {
    return tables.stream().filter(entry -> !entry.readsTopic()).toList();
  }

  /** With other entries, whose names are yet to be resolved. */
  public Pipeline withEntries(List<TableEntry> deployed, List<TableEntry> resting) {
    return with(scans, maskKey, deployed, resting, deployed, List.of(), List.of());
  }

  /** With the entries and the mask key of another reading of the file. */
  public Pipeline withRulesOf(Pipeline other) {
    return with(
        scans,
        other.maskKey,
        other.written,
        other.undeployed,
        other.tables,
        other.views,
        other.notes);
  }

  public Pipeline resolved(
      List<TableEntry> running, List<TableEntry> selects, List<String> leftOut) {
    return with(scans, maskKey, written, undeployed, running, selects, leftOut);
  }

  /**
   * As if its target server were its source, for the entries that read a view. Rules still take
   * their meaning from a MySQL server.
   */
  public Pipeline readingTarget() {
    return new Pipeline(
        file,
        name,
        dataDir,
        target.kind() == source.kind() ? target : source,
        target,
        kafka,
        null,
        lanes,
        workers,
        retention,
        harmless,
        scans,
        audit,
        http,
        maskKey,
        written,
        undeployed,
        tables,
        views,
        notes);
  }

  public Pipeline withScans(ScanLimits limits) {
    return with(limits, maskKey, written, undeployed, tables, views, notes);
  }

  private Pipeline with(
      ScanLimits limits,
      @Nullable MaskKey key,
      List<TableEntry> deployed,
      List<TableEntry> resting,
      List<TableEntry> running,
      List<TableEntry> selects,
      List<String> leftOut) {
    return new Pipeline(
        file, name, dataDir, source, target, kafka, canal, lanes, workers, retention, harmless,
        limits, audit, http, key, deployed, resting, running, selects, leftOut);
  }

  /**
   * The entries that a user means by a name: their own, a stream's, or a target's or a source's
   * with or without its database.
   */
  public List<TableEntry> entries(@Nullable String wanted) {
    List<TableEntry> all = running();
    if (wanted == null) {
      return all;
    }
    List<TableEntry> exact =
        all.stream().filter(entry -> entry.destination().equals(wanted)).toList();
    if (!exact.isEmpty()) {
      return exact;
    }
    Optional<TableName> qualified = TableName.parse(wanted);
    Predicate<TableName> meant =
        table ->
            qualified
                .map(table::equalsIgnoreCase)
                .orElseGet(() -> table.table().equalsIgnoreCase(wanted));
    List<TableEntry> entries =
        all.stream()
            .filter(
                entry ->
                    meant.test(entry.to())
                        || (meant.test(entry.from()) && entry.descent().droppedFrom() == null)
                        || entry.descent().patterns().stream()
                            .anyMatch(
                                pattern ->
                                    wanted.equalsIgnoreCase(pattern.destination())
                                        || wanted.equalsIgnoreCase(pattern.source()))
                        || Stream.of(
                                entry.name(),
                                entry.destination(),
                                entry.descent().droppedFrom() == null ? entry.source() : null,
                                entry.stream())
                            .anyMatch(wanted::equalsIgnoreCase))
            .toList();
    if (entries.isEmpty()) {
      throw new Refusal(
          "The pipeline has no table " + wanted + ".",
          Spelling.hint(wanted, all.stream().map(TableEntry::destination).toList()));
    }
    return entries;
  }
}
