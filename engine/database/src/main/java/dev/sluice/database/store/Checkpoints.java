package dev.sluice.database.store;

import dev.sluice.core.lane.Mark;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** Each lane's last applied record. It moves in the transaction that applies the records. */
public interface Checkpoints {
  /** A lane's checkpoint, and the passing fault that its writer is retrying, if any. */
  record Row(long stream, long sequence, @Nullable String error) {
    public Mark mark() {
      return new Mark(stream, sequence);
    }
  }

  /** In lane order. */
  @Select(
      "SELECT stream, sequence, error FROM sluice.checkpoints WHERE pipeline = #{pipeline} ORDER BY lane")
  List<Row> all(String pipeline);

  /** Compare and set. */
  @Update(
      "UPDATE sluice.checkpoints SET sequence = #{to}, error = NULL WHERE pipeline = #{pipeline} AND lane = #{lane}"
          + " AND stream = #{from.stream} AND sequence = #{from.sequence}")
  boolean advance(
      @Param("pipeline") String pipeline,
      @Param("lane") int lane,
      @Param("from") Mark from,
      @Param("to") long to);

  @Update(
      "UPDATE sluice.checkpoints SET error = LEFT(#{error}, 1000) WHERE pipeline = #{pipeline} AND lane = #{lane}")
  void noteError(
      @Param("pipeline") String pipeline, @Param("lane") int lane, @Param("error") String error);

  /** Moves a lane to the start of a stream, unless a higher one has begun. */
  @Insert(
      "INSERT INTO sluice.checkpoints (pipeline, lane, stream, sequence) VALUES (#{pipeline}, #{lane}, #{stream}, 0)"
          + " ON DUPLICATE KEY UPDATE error = NULL, sequence = IF(stream < #{stream}, 0, sequence), stream = GREATEST(stream, #{stream})")
  void begin(
      @Param("pipeline") String pipeline, @Param("lane") int lane, @Param("stream") long stream);
}
