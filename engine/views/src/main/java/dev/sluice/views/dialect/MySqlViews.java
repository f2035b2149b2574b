package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.schema.Column;
import dev.sluice.database.Dialect;
import dev.sluice.database.Session;
import dev.sluice.views.program.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Views on MySQL and MariaDB. */
record MySqlViews() implements ViewDialect {
  @Override
  public Dialect base() {
    return Dialect.of(Account.Kind.MYSQL);
  }

  @Override
  public ViewValues values() {
    return new MySqlViewValues();
  }

  @Override
  public ViewServer server(Session session) {
    return new MySqlViewServer(session);
  }

  @Override
  public Scratch scratch(Session session) {
    return new MySqlScratch(session, this::definition);
  }

  @Override
  public Field field(Column column) {
    return Field.of(column, column.type().collation());
  }

  /** A TIMESTAMP without a default would get the clock's. */
  @Override
  public String definition(Field field) {
    return name(field)
        + " "
        + field.collatedType()
        + (field.nullable()
            ? " NULL"
            : field.typed("timestamp") ? " NOT NULL DEFAULT 0" : " NOT NULL");
  }

  /** MariaDB wants a default for an invisible column, so one that cannot be NULL is a number. */
  @Override
  public String hiddenDefinition(Field field) {
    return definition(field)
        + (field.nullable() || field.equals(Field.ID) ? "" : " DEFAULT 0")
        + " /*!80023 INVISIBLE */ /*M!100303 INVISIBLE */";
  }

  @Override
  public String numbering() {
    return " AUTO_INCREMENT";
  }

  @Override
  public boolean wraps(Field field) {
    return false;
  }

  @Override
  public String wrap(Field field, String value) {
    return value;
  }

  @Override
  public List<IndexPart> linking(List<Field> fields) {
    return IndexPart.plain(fields);
  }

  @Override
  public Optional<String> implied(Field field, String column, Field valueType, String value) {
    return Optional.empty();
  }

  @Override
  public String same(Field field, String column, String value) {
    return column + (field.nullable() ? " <=> " : " = ") + value;
  }

  /** Each wide column gets an equal prefix if need be. */
  @Override
  public String index(List<IndexPart> parts) {
    boolean fits =
        parts.stream().mapToLong(part -> part.field().width()).sum() <= Field.INDEX_BYTES;
    int share = Field.INDEX_BYTES / parts.size();
    return parts.stream()
        .map(
            part ->
                name(part.field())
                    + (part.field().width() > share && !fits
                        ? "(" + Math.min(191, share / 4) + ")"
                        : "")
                    + (part.descending() ? " DESC" : ""))
        .collect(joining(", ", "(", ")"));
  }

  @Override
  public String hint(String index) {
    return " FORCE INDEX (" + index + ")";
  }

  @Override
  public String join(boolean left, String table, String alias, String on) {
    return (left ? " LEFT JOIN " : " STRAIGHT_JOIN ") + table + " ON " + on;
  }

  @Override
  public String delete(String table, String rows) {
    return "DELETE s" + rows;
  }

  @Override
  public String add(String table, String rows, List<Field> columns) {
    return "UPDATE"
        + rows.substring(" FROM".length())
        + columns.stream()
            .map(column -> "s.%1$s = s.%1$s + q.%1$s".formatted(name(column)))
            .collect(joining(", ", " SET ", ""));
  }

  @Override
  public String queueColumns() {
    return "_tag BIGINT UNSIGNED NOT NULL, _n BIGINT UNSIGNED NOT NULL, _at INT UNSIGNED NOT NULL, _sign TINYINT NOT NULL, _digest BINARY(32)";
  }

  @Override
  public String tag() {
    return "@tag";
  }

  @Override
  public Map<String, String> stamp() {
    return ImmutableMap.of("_tag", tag(), "_n", "UUID_SHORT()", "_at", now());
  }

  @Override
  public String now() {
    return "UNIX_TIMESTAMP()";
  }

  @Override
  public String sum(Field summed, Field totals, String value) {
    return value;
  }

  @Override
  public Set<String> lists() {
    return Set.of("GROUP_CONCAT");
  }
}
