package dev.sluice.database.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.database.Dialect;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** Requests that a bridge follow its file, each naming the id of the file's edition. */
public interface Applies {
  /**
   * A pipeline's last request.
   *
   * @param answer absent until the bridge has answered; nothing for yes, or else why not
   * @param applied the edition that a bridge last ran
   * @param replaced the last hundred editions that a yes has ended, with spaces between them
   */
  record Row(String wanted, @Nullable String answer, @Nullable String applied, String replaced) {}

  @Select(
      "SELECT wanted, answer, applied, replaced FROM sluice.applies WHERE pipeline = #{pipeline}")
  @Nullable Row of(String pipeline);

  @Insert(
      "INSERT INTO sluice.applies (pipeline, wanted) VALUES (#{pipeline}, #{wanted}) ON DUPLICATE KEY UPDATE wanted = #{wanted}, answer = NULL")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.applies (pipeline, wanted) VALUES (#{pipeline}, #{wanted}) ON CONFLICT (pipeline) DO UPDATE SET wanted = #{wanted}, answer = NULL")
  void ask(@Param("pipeline") String pipeline, @Param("wanted") String wanted);

  /** Returns false if that request is no longer open. */
  @CanIgnoreReturnValue
  @Update(
      "UPDATE sluice.applies SET answer = LEFT(#{answer}, 10000), applied = CASE WHEN #{answer} = '' THEN wanted ELSE applied END"
          + " WHERE pipeline = #{pipeline} AND wanted = #{wanted} AND answer IS NULL")
  boolean answer(
      @Param("pipeline") String pipeline,
      @Param("wanted") String wanted,
      @Param("answer") String answer);

  /** Notes the edition that a bridge has ended in order to run a requested one. */
  @Update(
      "UPDATE sluice.applies SET replaced = LEFT(CONCAT(#{edition}, ' ', replaced), 1700) WHERE pipeline = #{pipeline}")
  void replace(@Param("pipeline") String pipeline, @Param("edition") String edition);

  /** Notes an edition that runs without a request, if the pipeline has ever had one. */
  @Update("UPDATE sluice.applies SET applied = #{edition} WHERE pipeline = #{pipeline}")
  void run(@Param("pipeline") String pipeline, @Param("edition") String edition);
}
