package dev.sluice.database.store;

import dev.sluice.core.format.StoredJson;
import dev.sluice.database.Dialect;
import dev.sluice.store.Layout;
import dev.sluice.store.Parcel;
import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** The parcels that wait for each sink, which is known here by its mirror's name. */
public interface Outbox {
  /** What may wait for one sink. Beyond that, its changes wait as keys. */
  long MOST_BYTES = 64 << 20;

  /** A parcel as it is stored. */
  record Row(long id, String layout, String deltas) {
    public Parcel parcel() {
      return Parcel.read(id, StoredJson.read(layout, Layout.class), deltas);
    }
  }

  /** Why a sink cannot be reached, and how many changes wait for it. */
  record Trouble(String error, long waiting) {}

  /**
   * Takes the next parcel id, and holds the sink's row until the commit, so that ids follow the
   * order of commits. They follow the clock too, so they go on rising if this database is restored.
   */
  @Insert(
      "INSERT INTO sluice.sinks (mirror, pipeline, last_parcel) VALUES (#{mirror}, #{pipeline}, UNIX_TIMESTAMP(SYSDATE(3)) * 1000)"
          + " ON DUPLICATE KEY UPDATE last_parcel = GREATEST(last_parcel + 1, VALUES(last_parcel))")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.sinks AS s (mirror, pipeline, last_parcel) VALUES (#{mirror}, #{pipeline}, 1000 * extract(epoch FROM clock_timestamp()))"
              + " ON CONFLICT (mirror) DO UPDATE SET last_parcel = GREATEST(s.last_parcel + 1, excluded.last_parcel)")
  void advance(@Param("pipeline") String pipeline, @Param("mirror") String mirror);

  /** Adds a parcel under the id that was last taken. */
  @Insert(
      "INSERT INTO sluice.outbox (mirror, id, changes, layout, deltas)"
          + " SELECT mirror, last_parcel, #{changes}, #{layout}, #{deltas} FROM sluice.sinks WHERE mirror = #{mirror}")
  void add(
      @Param("mirror") String mirror,
      @Param("changes") int changes,
      @Param("layout") String layout,
      @Param("deltas") String deltas);

  @Select("SELECT COALESCE(MAX(last_parcel), 0) FROM sluice.sinks WHERE mirror = #{mirror}")
  long lastId(String mirror);

  @Select(
      "SELECT COALESCE(SUM(OCTET_LENGTH(layout) + OCTET_LENGTH(deltas)), 0) FROM sluice.outbox WHERE mirror = #{mirror}")
  long bytes(String mirror);

  @Select("SELECT MIN(id) FROM sluice.outbox WHERE mirror = #{mirror}")
  @Nullable Long oldestId(String mirror);

  @Select("SELECT EXISTS (SELECT 1 FROM sluice.sinks WHERE mirror = #{mirror})")
  boolean wasUsed(String mirror);

  @Select(
      "SELECT mirror FROM sluice.sinks s WHERE pipeline = #{pipeline} AND EXISTS (SELECT 1 FROM sluice.outbox o WHERE o.mirror = s.mirror)")
  List<String> waiting(String pipeline);

  /** The right to deliver a sink's parcels. It ends with its connection. */
  @Select("SELECT IFNULL(GET_LOCK(CONCAT('sluice/', #{mirror}), 0), 0)")
  @Select(
      databaseId = Dialect.POSTGRESQL,
      value = "SELECT pg_try_advisory_lock(hashtextextended('sluice/' || #{mirror}, 0))")
  boolean lock(String mirror);

  /** The next few parcels after an id; start after 0. */
  @Select(
      "SELECT id, layout, deltas FROM sluice.outbox WHERE mirror = #{mirror} AND id > #{id} ORDER BY id LIMIT 16")
  List<Row> after(@Param("mirror") String mirror, @Param("id") long id);

  @Delete("DELETE FROM sluice.outbox WHERE mirror = #{mirror} AND id <= #{id}")
  void removeUpTo(@Param("mirror") String mirror, @Param("id") long id);

  @Update(
      "UPDATE sluice.sinks SET error = LEFT(#{error,jdbcType=VARCHAR}, 1000) WHERE mirror = #{mirror}")
  void noteError(@Param("mirror") String mirror, @Param("error") @Nullable String error);

  @Select(
      "SELECT error, (SELECT COALESCE(SUM(changes), 0) FROM sluice.outbox WHERE mirror = #{mirror}) AS waiting"
          + " FROM sluice.sinks WHERE mirror = #{mirror} AND error IS NOT NULL")
  @Nullable Trouble trouble(String mirror);
}
