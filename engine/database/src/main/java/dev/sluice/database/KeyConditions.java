package dev.sluice.database;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Key;
import java.util.List;

/** WHERE conditions on a key, in forms that the server turns into index ranges. */
public interface KeyConditions {
  /** On some columns of a plan's target, each upward. */
  static KeyConditions inTarget(Session target, Plan plan, List<Column> columns) {
    return target.dialect().keys(columns, KeyOrder.plain(columns.size()), plan.facts());
  }

  /** Splits keys into lists that one statement can take. */
  List<List<Key>> statements(List<Key> keys);

  /** The first parts of the order. */
  String orderBy(int parts, boolean reversed);

  @CanIgnoreReturnValue
  Sql among(Sql sql, List<Key> keys);

  @CanIgnoreReturnValue
  Sql after(Sql sql, Key key);

  @CanIgnoreReturnValue
  Sql upTo(Sql sql, Key key);
}
