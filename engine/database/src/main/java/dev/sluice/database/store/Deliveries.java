package dev.sluice.database.store;

import dev.sluice.store.RowKey;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/** What is known of each store that holds rows, by its mirror's name. Its courier keeps this. */
public interface Deliveries {
  /**
   * A store's state.
   *
   * @param layout the id of the layout that its rows are in, or nothing while it is being filled
   *     again
   * @param generation that of the store when it was last known to be whole
   * @param repair a {@link Repair} that waits for the courier
   */
  record Row(String layout, String generation, @Nullable String repair) {}

  /** Asks the courier to write some rows of one of the store's tables again, from the mirror. */
  record Repair(String table, List<RowKey> keys) {}

  @Select("SELECT layout, generation, repair FROM sluice.deliveries WHERE mirror = #{mirror}")
  @Nullable Row of(String mirror);

  @Insert(
      "INSERT INTO sluice.deliveries (mirror, pipeline, layout, generation) VALUES (#{mirror}, #{pipeline}, #{layout}, #{generation})")
  void add(
      @Param("pipeline") String pipeline,
      @Param("mirror") String mirror,
      @Param("layout") String layout,
      @Param("generation") String generation);

  @Update(
      "UPDATE sluice.deliveries SET layout = #{layout}, generation = #{generation} WHERE mirror = #{mirror}")
  void set(
      @Param("mirror") String mirror,
      @Param("layout") String layout,
      @Param("generation") String generation);

  /**
   * No parcel leaves the outbox, and the store's rejects stay as they are, while another
   * transaction holds this lock.
   */
  @Select("SELECT mirror FROM sluice.deliveries WHERE mirror = #{mirror} FOR UPDATE")
  @Nullable String lock(String mirror);

  @Select("SELECT mirror FROM sluice.deliveries WHERE pipeline = #{pipeline} AND layout <> ''")
  List<String> whole(String pipeline);

  /** Has the store filled again when its entry next runs. */
  @Update("UPDATE sluice.deliveries SET layout = '' WHERE mirror = #{mirror}")
  void doubt(String mirror);

  /** Returns false if another repair still waits. */
  @Update(
      "UPDATE sluice.deliveries SET repair = #{repair} WHERE mirror = #{mirror} AND repair IS NULL")
  boolean request(@Param("mirror") String mirror, @Param("repair") String repairJson);

  @Update("UPDATE sluice.deliveries SET repair = NULL WHERE mirror = #{mirror}")
  void markRepaired(String mirror);
}
