package dev.sluice.database.store;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.Dialect;
import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** The target tables that Sluice owns. */
public interface TargetStates {
  /**
   * An owned table.
   *
   * @param target its name
   * @param pipeline its owner
   * @param fault why the target refuses every row; while it is set, the table's records are
   *     discarded
   * @param paused whether the user has paused it
   * @param provedAt when it last equalled the rules applied to its source, in UTC
   * @param auditRepairs how many rows the audit has had to mend
   */
  record Row(
      String target,
      String pipeline,
      @Nullable String fault,
      boolean paused,
      @Nullable String provedAt,
      long auditRepairs) {}

  /** What a writer must know of a table before it writes. */
  record Condition(boolean faulted, boolean hasRejects, boolean held, boolean readByViews) {}

  /** The plan as PostgreSQL's JSON, which has no escape for a NUL. */
  String PLAN = "replace(plan, '\\u0000', '\\u0001')::json -> 'value'";

  @Select(
      "SELECT target, pipeline, fault, paused, DATE_FORMAT(proved_at, '%Y-%m-%dT%H:%i:%sZ'), audit_repairs FROM sluice.targets")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value =
          "SELECT target, pipeline, fault, paused, to_char(proved_at, 'YYYY-MM-DD\"T\"HH24:MI:SS\"Z\"'), audit_repairs FROM sluice.targets ORDER BY target")
  List<Row> all();

  @Select(
      "SELECT EXISTS (SELECT 1 FROM sluice.targets WHERE target = #{target} AND fault IS NOT NULL) AS faulted,"
          + " EXISTS (SELECT 1 FROM sluice.rejects WHERE target = #{target}) AS has_rejects,"
          + " EXISTS (SELECT 1 FROM sluice.holds WHERE target = #{target}) AS held,"
          + " EXISTS (SELECT 1 FROM sluice.readers WHERE input = #{table}) AS read_by_views")
  Condition conditionOf(@Param("target") String target, @Param("table") String table);

  /** For a caller that does not ask about views. */
  default Condition condition(String target) {
    return conditionOf(target, "");
  }

  @Select("SELECT pipeline FROM sluice.targets WHERE target = #{target}")
  @Nullable String owner(String target);

  /** Whether the table was last planned without a key. */
  @Select(
      "SELECT EXISTS (SELECT 1 FROM sluice.targets WHERE target = #{target} AND JSON_EXTRACT(plan, '$.value.keySize') = 0)")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value =
          "SELECT EXISTS (SELECT 1 FROM sluice.targets WHERE target = #{target} AND "
              + PLAN
              + " ->> 'keySize' = '0')")
  boolean isKeyless(String target);

  @Select("SELECT plan FROM sluice.targets WHERE target = #{target}")
  @Nullable String planJson(String target);

  /** The last plan that the table was shaped for. */
  default Optional<Plan> plan(String target) {
    return Optional.ofNullable(planJson(target)).map(json -> StoredJson.read(json, Plan.class));
  }

  @Select(
      "SELECT plan FROM sluice.targets WHERE LEFT(target, CHAR_LENGTH(#{prefix})) = #{prefix}"
          + " AND JSON_UNQUOTE(JSON_EXTRACT(plan, '$.value.target.name.table')) = #{table} ORDER BY target LIMIT #{most}")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value =
          "SELECT plan FROM sluice.targets WHERE starts_with(target, #{prefix}) AND "
              + PLAN
              + " -> 'target' -> 'name' ->> 'table' = #{table} ORDER BY target LIMIT #{most}")
  List<String> planJsons(
      @Param("prefix") String prefix, @Param("table") String table, @Param("most") int most);

  /** The last plans of the shards, present and former, that share an entry's target. */
  default List<Plan> shardPlans(TableEntry entry, int most) {
    return planJsons(entry.namePrefix(), entry.to().table(), most).stream()
        .map(json -> StoredJson.read(json, Plan.class))
        .toList();
  }

  /** The last plan of the entry that writes a sink through this mirror. */
  default Optional<Plan> planOf(Sink sink, String mirror) {
    return planJsons(sink.toString(), mirror, 1).stream()
        .map(json -> StoredJson.read(json, Plan.class))
        .findFirst();
  }

  @Insert(
      "INSERT INTO sluice.targets (target, pipeline) VALUES (#{target}, #{pipeline}) ON DUPLICATE KEY UPDATE pipeline = #{pipeline}")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.targets (target, pipeline) VALUES (#{target}, #{pipeline}) ON CONFLICT (target) DO UPDATE SET pipeline = #{pipeline}")
  void claim(@Param("target") String target, @Param("pipeline") String pipeline);

  /** A proof holds only for the plan that it was made under. */
  @Update(
      "UPDATE sluice.targets SET plan = #{plan,jdbcType=VARCHAR}, proved_at = NULL WHERE target = #{target}")
  void savePlan(@Param("target") String target, @Param("plan") @Nullable String planJson);

  @Update(
      "UPDATE sluice.targets SET fault = LEFT(#{fault,jdbcType=VARCHAR}, 1000) WHERE target = #{target}")
  void setFault(@Param("target") String target, @Param("fault") @Nullable String fault);

  @Select("SELECT EXISTS (SELECT 1 FROM sluice.targets WHERE target = #{target} AND paused)")
  boolean isPaused(String target);

  /** The bridge defers a paused table's changes until it is resumed. */
  @Update("UPDATE sluice.targets SET paused = #{paused} WHERE target = #{target}")
  void setPaused(@Param("target") String target, @Param("paused") boolean paused);

  @Update("UPDATE sluice.targets SET proved_at = UTC_TIMESTAMP() WHERE target = #{target}")
  @Update(
      databaseId = Dialect.POSTGRESQL,
      value = "UPDATE sluice.targets SET proved_at = now() WHERE target = #{target}")
  void markProved(String target);

  @Update("UPDATE sluice.targets SET proved_at = NULL WHERE target = #{target}")
  void markUnproved(String target);

  @Update(
      "UPDATE sluice.targets SET audit_repairs = audit_repairs + #{rows} WHERE target = #{target}")
  void countAuditRepairs(@Param("target") String target, @Param("rows") long rows);

  /** The names of the tables in the sluice database that a pipeline has filled for its views. */
  @Select(
      "SELECT DISTINCT SUBSTRING(SUBSTRING_INDEX(target, ' ', 1), 8) FROM sluice.targets WHERE pipeline = #{pipeline} AND (target LIKE 'sluice."
          + StoreSchema.COPY
          + "%' OR target LIKE 'sluice."
          + StoreSchema.UNFILTERED
          + "%')")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value =
          "SELECT DISTINCT substr(split_part(target, ' ', 1), 8) FROM sluice.targets WHERE pipeline = #{pipeline} AND target ~ '^sluice[.]("
              + StoreSchema.COPY
              + "|"
              + StoreSchema.UNFILTERED
              + ")'")
  List<String> privateTables(String pipeline);

  /**
   * Waits for a transaction that rewrites the table outside the lanes, and holds off the next until
   * the caller's own ends.
   */
  @Select("SELECT pipeline FROM sluice.targets WHERE target = #{table} FOR UPDATE")
  @Nullable String lock(String table);
}
