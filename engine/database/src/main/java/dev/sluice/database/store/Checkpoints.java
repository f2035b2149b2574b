package dev.sluice.database.store;

import dev.sluice.core.lane.Mark;
import dev.sluice.database.Dialect;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/**
 * Each lane's last applied record. It moves in the transaction that applies the records. The column
 * {@code stream} holds the epoch.
 */
public interface Checkpoints {
  /** A lane's checkpoint, and the passing fault that its writer is retrying, if any. */
  record Row(long epoch, long sequence, @Nullable String error) {
    public Mark mark() {
      return new Mark(epoch, sequence);
    }
  }

  /** In lane order. */
  @Select(
      "SELECT stream AS epoch, sequence, error FROM sluice.checkpoints WHERE pipeline = #{pipeline} ORDER BY lane")
  List<Row> all(String pipeline);

  /** Compare and set. */
  @Update(
      "UPDATE sluice.checkpoints SET sequence = #{to}, error = NULL WHERE pipeline = #{pipeline} AND lane = #{lane}"
          + " AND stream = #{from.epoch} AND sequence = #{from.sequence}")
  boolean advance(
      @Param("pipeline") String pipeline,
      @Param("lane") int lane,
      @Param("from") Mark from,
      @Param("to") long to);

  @Update(
      "UPDATE sluice.checkpoints SET error = LEFT(#{error}, 1000) WHERE pipeline = #{pipeline} AND lane = #{lane}")
  void noteError(
      @Param("pipeline") String pipeline, @Param("lane") int lane, @Param("error") String error);

  /** Moves a lane to the start of an epoch, unless a higher one has begun. */
  @Insert(
      "INSERT INTO sluice.checkpoints (pipeline, lane, stream, sequence) VALUES (#{pipeline}, #{lane}, #{epoch}, 0)"
          + " ON DUPLICATE KEY UPDATE error = NULL, sequence = IF(stream < #{epoch}, 0, sequence), stream = GREATEST(stream, #{epoch})")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.checkpoints AS c (pipeline, lane, stream, sequence) VALUES (#{pipeline}, #{lane}, #{epoch}, 0)"
              + " ON CONFLICT (pipeline, lane) DO UPDATE SET error = NULL, sequence = CASE WHEN c.stream < #{epoch} THEN 0 ELSE c.sequence END,"
              + " stream = GREATEST(c.stream, #{epoch})")
  void begin(
      @Param("pipeline") String pipeline, @Param("lane") int lane, @Param("epoch") long epoch);

  /** Holds every lane of a pipeline between two transactions, until the caller's own ends. */
  @Select("SELECT lane FROM sluice.checkpoints WHERE pipeline = #{pipeline} FOR UPDATE")
  List<Integer> hold(String pipeline);

  /** Waits for the transaction that a lane is in. */
  @Select(
      "SELECT lane FROM sluice.checkpoints WHERE pipeline = #{pipeline} AND lane = #{lane} FOR UPDATE")
  @Nullable Integer await(@Param("pipeline") String pipeline, @Param("lane") int lane);
}
