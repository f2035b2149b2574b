package dev.sluice.database.store;

import dev.sluice.database.Dialect;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** Questions from {@code verify} to the bridge, and their answers. */
public interface Requests {
  /** An open question. */
  record Row(String id, String question) {}

  @Insert(
      "INSERT INTO sluice.requests (id, pipeline, question, asked_at) VALUES (#{id}, #{pipeline}, #{question}, UTC_TIMESTAMP())")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.requests (id, pipeline, question, asked_at) VALUES (#{id}, #{pipeline}, #{question}, now())")
  void ask(
      @Param("id") String id,
      @Param("pipeline") String pipeline,
      @Param("question") String questionJson);

  @Select(
      "SELECT id, question FROM sluice.requests WHERE pipeline = #{pipeline} AND answer IS NULL ORDER BY asked_at LIMIT 1")
  @Nullable Row oldest(String pipeline);

  @Update("UPDATE sluice.requests SET answer = #{answer} WHERE id = #{id}")
  void answer(@Param("id") String id, @Param("answer") String answerJson);

  @Select("SELECT answer FROM sluice.requests WHERE id = #{id}")
  @Nullable String answerTo(String id);

  /** Also removes what interrupted commands left behind. */
  @Delete(
      "DELETE FROM sluice.requests WHERE id = #{id} OR asked_at < UTC_TIMESTAMP() - INTERVAL 1 DAY")
  @Delete(
      databaseId = Dialect.POSTGRESQL,
      value = "DELETE FROM sluice.requests WHERE id = #{id} OR asked_at < now() - interval '1 day'")
  void withdraw(String id);
}
