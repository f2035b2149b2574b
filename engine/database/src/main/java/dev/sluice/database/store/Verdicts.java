package dev.sluice.database.store;

import dev.sluice.database.Dialect;
import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.jspecify.annotations.Nullable;

/** The tables that were found wrong, and have not been mended since. */
public interface Verdicts {
  /** How many rows of a table were wrong, and when, in UTC. */
  record Row(String target, long wrongRows, String foundAt) {}

  String SELECT = "SELECT target, wrong_rows, CONCAT(found_at) FROM sluice.verdicts";

  @Select(SELECT)
  List<Row> all();

  @Select(SELECT + " WHERE target = #{target}")
  @Nullable Row of(String target);

  @Insert(
      "REPLACE INTO sluice.verdicts (target, wrong_rows, found_at) VALUES (#{target}, #{rows}, UTC_TIMESTAMP(6))")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.verdicts (target, wrong_rows, found_at) VALUES (#{target}, #{rows}, clock_timestamp())"
              + " ON CONFLICT (target) DO UPDATE SET wrong_rows = excluded.wrong_rows, found_at = excluded.found_at")
  void markWrong(@Param("target") String target, @Param("rows") long rows);

  @Delete("DELETE FROM sluice.verdicts WHERE target = #{target}")
  void acquit(String target);

  /** Leaves a later verdict on the same table standing. */
  @Delete("DELETE FROM sluice.verdicts WHERE target = #{target} AND CONCAT(found_at) = #{foundAt}")
  void withdraw(Row verdict);
}
