package dev.sluice.database.store;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.report.BridgeReport;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** Which pipelines have a bridge, and what each last said. The lock ends with its connection. */
public interface Bridges {
  @Select("SELECT IFNULL(GET_LOCK(CONCAT('sluice:', #{pipeline}), #{seconds}), 0)")
  boolean lock(@Param("pipeline") String pipeline, @Param("seconds") int waitSeconds);

  @Update("DO RELEASE_LOCK(CONCAT('sluice:', #{pipeline}))")
  void unlock(String pipeline);

  @Select("SELECT IS_USED_LOCK(CONCAT('sluice:', #{pipeline})) IS NOT NULL")
  boolean running(String pipeline);

  /** How long the lock's connection has been idle. A bridge that is well uses it every second. */
  @Select(
      "SELECT IFNULL(MAX(TIME), 0) FROM information_schema.PROCESSLIST WHERE ID = IS_USED_LOCK(CONCAT('sluice:', #{pipeline}))")
  long silentSeconds(String pipeline);

  @Insert(
      "INSERT INTO sluice.bridges (pipeline, report) VALUES (#{pipeline}, #{report}) ON DUPLICATE KEY UPDATE report = VALUES(report)")
  void saveReport(@Param("pipeline") String pipeline, @Param("report") String reportJson);

  @Select("SELECT report FROM sluice.bridges WHERE pipeline = #{pipeline}")
  @Nullable String reportJson(String pipeline);

  default Optional<BridgeReport> report(String pipeline) {
    return Optional.ofNullable(reportJson(pipeline))
        .map(json -> StoredJson.read(json, BridgeReport.class));
  }
}
