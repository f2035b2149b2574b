package dev.sluice.planning.shaping;

import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.planning.cleaning.Fit;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which type a target's column takes when the type of its values changes. */
final class Retyping {
  private Retyping() {}

  /**
   * The column's next type.
   *
   * @param stored its type now
   * @param before the type of its values under the previous plan, unless that did not write it
   * @param wanted the type of its values from now on
   * @param converts whether text follows to another kind of type, though it could hold the values
   */
  static ColumnType follow(
      ColumnType stored,
      @Nullable ColumnType before,
      ColumnType wanted,
      boolean inKey,
      boolean converts) {
    Predicate<ColumnType> usable =
        type -> Fit.between(wanted, type).isPresent() && (!inKey || comparesAlike(type, wanted));
    Optional<ColumnType> widened = Widening.join(stored, wanted).filter(usable);
    if (before == null) {
      return widened.orElse(inKey ? wanted : stored);
    }
    if (before.equals(wanted)) {
      return stored;
    }
    if (before.family() == Family.TEXT && wanted.family() != Family.TEXT) {
      return converts
          ? wanted
          : widened.or(() -> Widening.asText(stored, wanted).filter(usable)).orElse(wanted);
    }
    boolean narrowed = Widening.holds(before, wanted) && usable.test(stored);
    // Where no type holds both, the target is converted as the source was; the server may refuse.
    ColumnType type = narrowed ? stored : widened.orElse(wanted);
    boolean collationChanged =
        wanted.collation() != null && !wanted.collation().equals(before.collation());
    return collationChanged && type.collation() != null ? recollated(type, wanted) : type;
  }

  /** Whether a key column of the target tells values apart exactly as the source's does. */
  static boolean comparesAlike(ColumnType stored, ColumnType source) {
    return switch (source.family()) {
      case INTEGER ->
          stored.family() == Family.INTEGER
              && (stored.sql() == SqlType.YEAR) == (source.sql() == SqlType.YEAR);
      case TEXT ->
          stored.family() == Family.TEXT
              && Objects.equals(stored.collation(), source.collation())
              && (stored.sql() != SqlType.CHAR || source.sql() == SqlType.CHAR);
      case BYTES ->
          stored.family() == Family.BYTES
              && (stored.sql() != SqlType.BINARY || stored.equals(source));
      case DECIMAL, REAL, TEMPORAL, PRINTED ->
          stored.sql() == source.sql()
              && stored.scale() == source.scale()
              && stored.labels().equals(source.labels());
    };
  }

  private static ColumnType recollated(ColumnType type, ColumnType wanted) {
    return type.charset().equals(wanted.charset())
        ? new ColumnType(
            type.sql(),
            type.declaration(),
            type.length(),
            type.scale(),
            type.unsigned(),
            wanted.collation(),
            type.labels())
        : type;
  }
}
