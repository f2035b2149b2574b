package dev.sluice.database.store;

import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Locale;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;

/**
 * The views that read each table. Whoever writes a table queues its changes for them, in the same
 * transaction. A view that has lost one of its rows here is built anew.
 */
public interface Readers {
  /**
   * One use of a table.
   *
   * @param columnNames those that it reads, each quoted, with a line feed between two
   * @param capture an INSERT into a queue, up to the sign that ends its SELECT list
   */
  record Row(String input, String build, int part, String columnNames, String capture) {}

  @Select(
      "SELECT input, build, part, column_names, capture FROM sluice.readers WHERE input = #{input}")
  List<Row> of(String input);

  @Insert(
      "INSERT INTO sluice.readers VALUES (#{input}, #{build}, #{part}, #{columnNames}, #{capture})")
  void add(Row reader);

  @Delete("DELETE FROM sluice.readers WHERE build = #{build}")
  void removeOf(String build);

  /** For the views whose values a statement on a table may change, with no row being written. */
  default void removeTouchedBy(TableName table, String ddl) {
    String text =
        ddl.replace(table.sql(), "")
            .replaceAll(" AFTER `(?:[^`]|``)++`", "")
            .toLowerCase(Locale.ROOT);
    of(table.toString()).stream()
        .filter(
            reader ->
                !text.contains("alter table")
                    || text.contains("primary key")
                    || reader.columnNames.toLowerCase(Locale.ROOT).lines().anyMatch(text::contains))
        .forEach(reader -> removeOf(reader.build));
  }
}
