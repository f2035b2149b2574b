package dev.sluice.database.store;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Roster;
import dev.sluice.database.Dialect;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.jspecify.annotations.Nullable;

/** Each pattern entry's {@link Roster}. It outlives the entry's place in the file. */
public interface Rosters {
  @Select(
      "SELECT roster FROM sluice.patterns WHERE pipeline = #{pipeline} AND pattern = #{pattern}")
  @Nullable String json(@Param("pipeline") String pipeline, @Param("pattern") String pattern);

  default Optional<Roster> of(String pipeline, String pattern) {
    return Optional.ofNullable(json(pipeline, pattern))
        .map(json -> StoredJson.read(json, Roster.class));
  }

  @Insert(
      "REPLACE INTO sluice.patterns (pipeline, pattern, roster) VALUES (#{pipeline}, #{pattern}, #{json})")
  @Insert(
      databaseId = Dialect.POSTGRESQL,
      value =
          "INSERT INTO sluice.patterns (pipeline, pattern, roster) VALUES (#{pipeline}, #{pattern}, #{json}) ON CONFLICT (pipeline, pattern) DO UPDATE SET roster = excluded.roster")
  void save(
      @Param("pipeline") String pipeline,
      @Param("pattern") String pattern,
      @Param("json") String json);
}
