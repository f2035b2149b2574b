package dev.sluice.database.store;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Admission;
import dev.sluice.database.Dialect;
import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.jspecify.annotations.Nullable;

/** Each entry's {@link Admission}. It outlives the entry's target, and its place in the file. */
public interface Admissions {
  /** An admission as it is stored. */
  record Row(String target, String json) {
    public Admission admission() {
      return StoredJson.read(json, Admission.class);
    }
  }

  @Select("SELECT target, admission FROM sluice.admissions")
  List<Row> all();

  /** Those that hide or suspect some column. */
  @Select(
      "SELECT target, admission FROM sluice.admissions WHERE admission NOT LIKE '%\"hidden\":[]%' OR admission NOT LIKE '%\"suspect\":[]%'")
  List<Row> hiding();

  @Select("SELECT target, admission FROM sluice.admissions WHERE target = #{target}")
  @Nullable Row row(String target);

  default Optional<Admission> of(String target) {
    return Optional.ofNullable(row(target)).map(Row::admission);
  }

  /** The different admissions of the entries whose names start so. */
  @Select(
      "SELECT DISTINCT #{prefix}, admission FROM sluice.admissions WHERE LEFT(target, CHAR_LENGTH(#{prefix})) = #{prefix}")
  List<Row> startingWith(String prefix);

  @Insert(
      "INSERT INTO sluice.admissions (target, admission) VALUES (#{target}, #{json}) ON DUPLICATE KEY UPDATE admission = VALUES(admission)")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.admissions (target, admission) VALUES (#{target}, #{json}) ON CONFLICT (target) DO UPDATE SET admission = excluded.admission")
  void saveJson(@Param("target") String target, @Param("json") String json);

  default void save(String target, Admission admission) {
    saveJson(target, StoredJson.write(admission));
  }
}
