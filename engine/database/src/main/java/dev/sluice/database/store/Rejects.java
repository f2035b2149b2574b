package dev.sluice.database.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.ValueJson;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowKey;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;

/**
 * The rows that are refused at present. An entry holds the row's key and none of its other values.
 */
public interface Rejects {
  /**
   * A refused row.
   *
   * @param id a digest of its key
   * @param keyJson its key, for the bridge
   * @param shownKey its key, for people
   * @param column the column or rule at fault, or nothing
   * @param reason why it is refused
   * @param clash whether another row is the cause
   */
  record Row(
      String id, String keyJson, String shownKey, String column, String reason, boolean clash) {
    public static Row of(Outcome.Rejected reject, List<Column> keyColumns) {
      Key key = reject.key();
      return new Row(
          Rejects.id(key),
          ValueJson.writeKeys(List.of(key)),
          key.show(keyColumns),
          reject.column(),
          reject.reason(),
          reject.clash());
    }

    /** An entry that cannot be tried again. Entries of one identity are one. */
    public static Row withoutKey(String identity, String shown, String column, String reason) {
      return new Row(
          Rejects.id(new Key(new Object[] {identity, ""})), "[]", shown, column, reason, false);
    }

    /** For a table without a key, whose rejects are told apart by their reasons alone. */
    public static Row withoutKey(Outcome.Rejected reject) {
      return withoutKey(
          reject.column() + reject.reason(),
          "rows without a key",
          reject.column(),
          reject.reason());
    }

    /** For the rows in one bucket of such a table that the target itself has refused. */
    public static Row inBucket(int bucket, Outcome.Rejected reject) {
      return new Row(
          bucketId(bucket), "[]", "rows without a key", reject.column(), reject.reason(), false);
    }

    /**
     * For a row that is in a mirror, and that the mirror's store has refused. Only its courier adds
     * and removes these.
     */
    public static Row inStore(RowKey key, String shown, Rejection rejection) {
      return new Row(
          storeId(key),
          JSON.toJSONString(key.octets()),
          shown,
          rejection.column(),
          rejection.reason(),
          false);
    }

    /** Its key in the store, if it was made by {@link #inStore}. */
    public Optional<RowKey> storeKey() {
      return id.startsWith(STORE)
          ? Optional.of(new RowKey(JSON.parseObject(keyJson, String.class)))
          : Optional.empty();
    }

    /** Its bucket, if it was made by {@link #inBucket}. */
    public OptionalInt bucket() {
      return id.startsWith(BUCKET)
          ? OptionalInt.of(Integer.parseInt(id.substring(BUCKET.length())))
          : OptionalInt.empty();
    }

    public Key key(List<Column> keyColumns) {
      return ValueJson.readKeys(keyJson, keyColumns).get(0);
    }
  }

  String SELECT =
      "SELECT id, key_json, shown_key, column_name, reason, clash FROM sluice.rejects WHERE target = #{target}";
  String AMONG_IDS =
      " AND id IN <foreach collection='ids' item='id' open='(' separator=',' close=')'>#{id}</foreach>";
  int PAGE = 1_000;
  String BUCKET = "bucket-";

  /** Sorts after every other id. */
  String STORE = "store-";

  static String storeId(RowKey key) {
    return (STORE + Hashing.sha256().hashBytes(key.bytes())).substring(0, 32);
  }

  static String bucketId(int bucket) {
    return BUCKET + bucket;
  }

  static String id(Key key) {
    return Hashing.sha256()
        .hashString(ValueJson.writeKeys(List.of(key)), UTF_8)
        .toString()
        .substring(0, 32);
  }

  /** The next page after an id; start after the empty one. */
  @Select(SELECT + " AND id > #{after} AND clash >= #{clashesOnly} ORDER BY id LIMIT " + PAGE)
  List<Row> page(
      @Param("target") String target,
      @Param("after") String after,
      @Param("clashesOnly") boolean clashesOnly);

  /** A table's entries, each page read when it is asked for. */
  default Iterable<List<Row>> pages(String target, boolean clashesOnly) {
    return () ->
        Stream.iterate(
                page(target, "", clashesOnly),
                rows -> !rows.isEmpty(),
                rows -> page(target, Iterables.getLast(rows).id(), clashesOnly))
            .iterator();
  }

  /** All entries of a table without a key, which has few. */
  default List<Row> all(String target) {
    return ImmutableList.copyOf(Iterables.concat(pages(target, false)));
  }

  @Select("<script>" + SELECT + AMONG_IDS + "</script>")
  List<Row> find(@Param("target") String target, @Param("ids") List<String> ids);

  @Select("SELECT COUNT(*) FROM sluice.rejects WHERE target = #{target}")
  long count(String target);

  /** How many entries a table has. */
  record Total(String target, long rows) {}

  @Select("SELECT target, COUNT(*) FROM sluice.rejects GROUP BY target")
  List<Total> totals();

  @Select("SELECT DISTINCT target FROM sluice.rejects")
  List<String> targets();

  @Select("SELECT DISTINCT target FROM sluice.rejects WHERE clash")
  List<String> targetsWithClashes();

  @Insert(
      "<script>INSERT INTO sluice.rejects (target, id, key_json, shown_key, column_name, reason, clash) VALUES"
          + " <foreach collection='rows' item='row' separator=','>(#{target}, #{row.id}, #{row.keyJson}, #{row.shownKey},"
          + " LEFT(#{row.column}, 255), LEFT(#{row.reason}, 1000), #{row.clash})</foreach></script>")
  void add(@Param("target") String target, @Param("rows") List<Row> rows);

  @Delete("<script>DELETE FROM sluice.rejects WHERE target = #{target}" + AMONG_IDS + "</script>")
  void remove(@Param("target") String target, @Param("ids") List<String> ids);

  /** Spares those of a store, since their rows stay in the mirror. */
  @Delete("DELETE FROM sluice.rejects WHERE target = #{target} AND id < '" + STORE + "'")
  void clear(String target);
}
