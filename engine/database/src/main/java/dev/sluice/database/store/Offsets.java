package dev.sluice.database.store;

import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** How far each entry has read its topic. An offset moves in the transaction that applies it. */
public interface Offsets {
  /** A partition of a topic, which is known by its id because its name can be used again. */
  record Place(String target, String topicId, int partition) {}

  String OF_PLACE =
      " WHERE target = #{place.target} AND topic_id = #{place.topicId} AND part = #{place.partition}";

  @Select("SELECT EXISTS (SELECT 1 FROM sluice.offsets WHERE target = #{target})")
  boolean hasBegun(String target);

  @Select("SELECT next_offset FROM sluice.offsets" + OF_PLACE)
  @Nullable Long next(@Param("place") Place place);

  @Insert(
      "INSERT INTO sluice.offsets (target, topic_id, part, next_offset) VALUES (#{place.target}, #{place.topicId}, #{place.partition}, #{offset})")
  void begin(@Param("place") Place place, @Param("offset") long offset);

  /** Compare and set. */
  @Update("UPDATE sluice.offsets SET next_offset = #{to}" + OF_PLACE + " AND next_offset = #{from}")
  boolean advance(@Param("place") Place place, @Param("from") long from, @Param("to") long to);

  @Delete("DELETE FROM sluice.offsets WHERE target = #{target}")
  void forget(String target);
}
