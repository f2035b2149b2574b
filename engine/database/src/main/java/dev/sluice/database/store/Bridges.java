package dev.sluice.database.store;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.database.Dialect;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** Which pipelines have a bridge, and what each last said. The lock ends with its connection. */
public interface Bridges {
  /** The number of the pipeline's advisory lock on PostgreSQL. */
  String KEY = "hashtextextended('sluice:' || #{pipeline}, 0)";

  /** The session that holds that lock. */
  String HOLDER =
      "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 1"
          + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
          + " AND (classid::bigint << 32 | objid::bigint) = "
          + KEY;

  @Select("SELECT IFNULL(GET_LOCK(CONCAT('sluice:', #{pipeline}), #{seconds}), 0)")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value =
          "SELECT EXISTS (SELECT 1 FROM generate_series(0, 10 * #{seconds}) tries"
              + " WHERE CASE WHEN tries > 0 AND pg_sleep(0.1) IS NULL THEN FALSE ELSE pg_try_advisory_lock("
              + KEY
              + ") END)")
  boolean lock(@Param("pipeline") String pipeline, @Param("seconds") int waitSeconds);

  @Update("DO RELEASE_LOCK(CONCAT('sluice:', #{pipeline}))")
  @Update(databaseId = Dialect.POSTGRESQL, value = "SELECT pg_advisory_unlock(" + KEY + ")")
  void unlock(String pipeline);

  @Select("SELECT IS_USED_LOCK(CONCAT('sluice:', #{pipeline})) IS NOT NULL")
  @Select(databaseId = Dialect.POSTGRESQL, value = "SELECT EXISTS (" + HOLDER + ")")
  boolean running(String pipeline);

  /** How long the lock's connection has been idle. A bridge that is well uses it every second. */
  @Select(
      "SELECT IFNULL(MAX(TIME), 0) FROM information_schema.PROCESSLIST WHERE ID = IS_USED_LOCK(CONCAT('sluice:', #{pipeline}))")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value =
          "SELECT COALESCE(MAX(extract(epoch FROM now() - state_change)), 0)::bigint FROM pg_stat_activity WHERE pid IN ("
              + HOLDER
              + ")")
  long silentSeconds(String pipeline);

  @Insert(
      "INSERT INTO sluice.bridges (pipeline, report) VALUES (#{pipeline}, #{report}) ON DUPLICATE KEY UPDATE report = VALUES(report)")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.bridges (pipeline, report) VALUES (#{pipeline}, #{report}) ON CONFLICT (pipeline) DO UPDATE SET report = excluded.report")
  void saveReport(@Param("pipeline") String pipeline, @Param("report") String reportJson);

  @Select("SELECT report FROM sluice.bridges WHERE pipeline = #{pipeline}")
  @Nullable String reportJson(String pipeline);

  default Optional<BridgeReport> report(String pipeline) {
    return Optional.ofNullable(reportJson(pipeline))
        .map(json -> StoredJson.read(json, BridgeReport.class));
  }
}
