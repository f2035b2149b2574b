package dev.sluice.database.store;

import dev.sluice.core.lane.Deferral;
import dev.sluice.database.Dialect;
import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** The rows that wait to be read again, and the tables that take no writes for now. */
public interface Deferrals {
  /** Why the lanes defer every change of a table. Only the bridge ends a hold. */
  enum Hold {
    /** Someone else holds a lock on the target. */
    LOCKED,
    /** Too much waits for the table's sink. */
    OUTBOX_FULL
  }

  /** A stored {@link Deferral}. */
  record Row(long id, String via, int size, String values) {}

  /**
   * All that waits for one table.
   *
   * @param whole whether one of its rows is {@link Deferral#ALL}
   * @param ageMillis how long the oldest row has waited
   */
  record Summary(
      String target, long rows, long values, boolean whole, long ageMillis, @Nullable Hold hold) {}

  String AMONG =
      " id IN <foreach collection='ids' item='id' open='(' separator=',' close=')'>#{id}</foreach>";

  @Select(
      "SELECT d.*, h.cause FROM (SELECT target, COUNT(*) AS n, SUM(size) AS total,  MAX(via = 'all') AS whole,"
          + " TIMESTAMPDIFF(MICROSECOND, MIN(since), UTC_TIMESTAMP(6)) DIV 1000 AS age FROM sluice.deferred GROUP BY target) d"
          + " JOIN sluice.targets t ON t.target = d.target AND t.pipeline = #{pipeline} LEFT JOIN sluice.holds h ON h.target = d.target")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value =
          "SELECT d.*, h.cause FROM (SELECT target, COUNT(*) AS n, SUM(size) AS total, bool_or(via = 'all') AS whole,"
              + " (1000 * extract(epoch FROM clock_timestamp() - MIN(since)))::bigint AS age FROM sluice.deferred GROUP BY target) d"
              + " JOIN sluice.targets t ON t.target = d.target AND t.pipeline = #{pipeline} LEFT JOIN sluice.holds h ON h.target = d.target")
  List<Summary> summaries(String pipeline);

  @Select(
      "SELECT id, via, size, values_json FROM sluice.deferred WHERE target = #{target} AND size < #{below} ORDER BY id LIMIT #{most}")
  List<Row> oldest(
      @Param("target") String target, @Param("below") int below, @Param("most") int most);

  /** The ids of a table's rows. Only what the lanes have applied is sure to be among them. */
  @Select("SELECT id FROM sluice.deferred WHERE target = #{target} ORDER BY id")
  List<Long> ids(String target);

  @Insert(
      "INSERT INTO sluice.deferred (target, via, size, values_json, since) VALUES (#{target}, #{deferral.via}, #{deferral.size}, #{deferral.values}, UTC_TIMESTAMP(6))")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.deferred (target, via, size, values_json, since) VALUES (#{target}, #{deferral.via}, #{deferral.size}, #{deferral.values}, clock_timestamp())")
  void add(@Param("target") String target, @Param("deferral") Deferral deferral);

  /** A row keeps its id and its age, so that nobody takes its rows for done. */
  @Update(
      "UPDATE sluice.deferred SET via = #{deferral.via}, size = #{deferral.size}, values_json = #{deferral.values} WHERE id = #{id}")
  void replace(@Param("id") long id, @Param("deferral") Deferral deferral);

  @Delete("<script>DELETE FROM sluice.deferred WHERE" + AMONG + "</script>")
  void remove(@Param("ids") List<Long> ids);

  @Insert("INSERT IGNORE INTO sluice.holds (target, cause) VALUES (#{target}, #{cause})")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.holds (target, cause) VALUES (#{target}, #{cause}) ON CONFLICT DO NOTHING")
  void hold(@Param("target") String target, @Param("cause") Hold cause);

  @Delete("DELETE FROM sluice.holds WHERE target = #{target}")
  void release(String target);
}
