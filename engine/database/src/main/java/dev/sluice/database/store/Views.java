package dev.sluice.database.store;

import dev.sluice.database.Dialect;
import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** Each view's present build: a set of private tables, and the program that writes them. */
public interface Views {
  /**
   * A view.
   *
   * @param build names its private tables
   * @param entryId a digest of the entry that it was made for
   * @param programId absent while it waits to be built anew; nothing writes it then
   * @param sweep how many of its inputs the build has queued in full
   * @param sweepAfter the last key that it has queued of the next
   * @param swept about how many rows it has queued
   * @param error what its writer is retrying
   * @param readers how many of its uses of other tables still get their changes
   */
  record Row(
      String target,
      String build,
      String entryId,
      @Nullable String programId,
      int sweep,
      @Nullable String sweepAfter,
      long swept,
      boolean built,
      @Nullable String error,
      boolean paused,
      int readers) {
    public boolean runs() {
      return programId != null;
    }

    /** The start of the names of its private tables. */
    public String prefix() {
      return "view_" + build + "_";
    }
  }

  String SELECT =
      "SELECT target, build, entry_id, program_id, sweep, sweep_after, swept, built, error,"
          + " EXISTS (SELECT 1 FROM sluice.targets t WHERE t.target = v.target AND t.paused) AS paused,"
          + " (SELECT COUNT(*) FROM sluice.readers r WHERE r.build = v.build) AS readers FROM sluice.views v";

  @Select(SELECT + " WHERE pipeline = #{pipeline}")
  List<Row> all(String pipeline);

  @Select(SELECT + " WHERE target = #{target}")
  @Nullable Row of(String target);

  /** Whoever holds this lock is the view's one writer. */
  @Select(SELECT + " WHERE target = #{target} FOR UPDATE")
  @Nullable Row lock(String target);

  @Select("SELECT program FROM sluice.views WHERE target = #{target} AND build = #{build}")
  @Nullable String program(Row view);

  @Insert(
      "REPLACE INTO sluice.views (target, pipeline, build, entry_id) VALUES (#{target}, #{pipeline}, #{build}, #{entry})")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.views (target, pipeline, build, entry_id) VALUES (#{target}, #{pipeline}, #{build}, #{entry})"
              + " ON CONFLICT (target) DO UPDATE SET pipeline = #{pipeline}, build = #{build}, entry_id = #{entry}, program_id = NULL, program = NULL,"
              + " sweep = 0, sweep_after = NULL, swept = 0, built = FALSE, error = NULL")
  void begin(
      @Param("target") String target,
      @Param("pipeline") String pipeline,
      @Param("build") String build,
      @Param("entry") String entry);

  @Update(
      "UPDATE sluice.views SET program_id = #{id}, program = #{program} WHERE target = #{view.target} AND build = #{view.build}")
  boolean start(@Param("view") Row view, @Param("id") String id, @Param("program") String program);

  /** Stops its writer. The bridge then builds it anew. */
  @Update(
      "UPDATE sluice.views SET program_id = NULL, built = FALSE, error = NULL WHERE target = #{target} AND build = #{build}")
  void discard(Row view);

  @Update(
      "UPDATE sluice.views SET sweep = #{sweep}, sweep_after = #{after,jdbcType=VARCHAR}, swept = swept + #{rows} WHERE target = #{target}")
  void advance(
      @Param("target") String target,
      @Param("sweep") int sweep,
      @Param("after") @Nullable String after,
      @Param("rows") int rows);

  @Update(
      "UPDATE sluice.views SET built = TRUE WHERE target = #{target} AND build = #{build} AND program_id IS NOT NULL")
  void finish(Row view);

  @Update(
      "UPDATE sluice.views SET error = LEFT(#{error,jdbcType=VARCHAR}, 1000) WHERE target = #{view.target} AND build = #{view.build}")
  void noteError(@Param("view") Row view, @Param("error") @Nullable String error);

  @Delete("DELETE FROM sluice.views WHERE target = #{target} AND build = #{build}")
  void remove(Row view);

  @Select(
      "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'sluice' AND TABLE_NAME LIKE CONCAT('view_', #{build}, '%')")
  List<String> tables(Row view);

  /** Stops a view, and drops its private tables. Its row and its target stay. */
  default void dismantle(Row view, Store store) {
    discard(view);
    store.readers().removeOf(view.build());
    tables(view)
        .forEach(
            table ->
                store
                    .session()
                    .executeWithoutTimeout(
                        "DROP TABLE IF EXISTS sluice." + store.session().dialect().quote(table)));
  }
}
