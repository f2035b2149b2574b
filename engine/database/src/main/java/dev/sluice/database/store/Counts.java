package dev.sluice.database.store;

import dev.sluice.database.Dialect;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;

/** How many changes had each outcome. Each lane has its own rows, so writers never wait on them. */
public interface Counts {
  /** Stands for the lane of a view's writer. */
  int NO_LANE = -1;

  String KEPT = "kept";
  String DELETED = "deleted";

  /** The start of the counter for a {@code keep} rule, whose name follows. */
  String DROPPED_BY = "dropped by ";

  /** One counter of one table. */
  record Row(String target, String counter, long total) {}

  @Select(
      "SELECT target, counter, SUM(total) FROM sluice.counts GROUP BY target, counter ORDER BY target, counter")
  List<Row> all();

  @Insert(
      "<script>INSERT INTO sluice.counts (target, counter, lane, total) VALUES"
          + " <foreach collection='rows' item='row' separator=','>(#{row.target}, LEFT(#{row.counter}, 255), #{lane}, #{row.total})</foreach>"
          + " ON DUPLICATE KEY UPDATE total = total + VALUES(total)</script>")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "<script>INSERT INTO sluice.counts AS c (target, counter, lane, total) SELECT target, counter, #{lane}, SUM(total) FROM (VALUES"
              + " <foreach collection='rows' item='row' separator=','>(#{row.target}, LEFT(#{row.counter}, 255), #{row.total})</foreach>"
              + ") added (target, counter, total) GROUP BY 1, 2 ON CONFLICT (target, counter, lane) DO UPDATE SET total = c.total + excluded.total</script>")
  void add(@Param("lane") int lane, @Param("rows") List<Row> rows);
}
