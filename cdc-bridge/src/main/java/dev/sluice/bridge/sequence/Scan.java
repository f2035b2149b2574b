package dev.sluice.bridge.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.ValueJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a first copy or a reconcile is. A new doubt does not send it back to the start: it goes
 * on to the table's end, and then from the start to where the doubt found it. Each place is a list
 * of one key, or of none for the start, as {@link ValueJson#writeKeys} gives it.
 *
 * @param reason why the table is read
 * @param copying whether the target has none of the rows that are still to come
 * @param order tells whether a plan's keys are still those of the places
 * @param after the last key that is done
 * @param until where this lap ends; absent for the table's end
 * @param again where a second lap is to end, if one is owed
 * @param rows how many rows were read since the last doubt
 */
public record Scan(
    String reason,
    boolean copying,
    String order,
    String after,
    @Nullable String until,
    @Nullable String again,
    long rows) {
  private static final String START = "[]";

  static final Scan FIRST_COPY = new Scan("the first copy", true, "", START, null, null, 0);

  static Scan whole(String reason) {
    return new Scan(reason, false, "", START, null, null, 0);
  }

  /** The last key that is done, or null at the start. */
  public @Nullable Key after(Plan plan) {
    return Iterables.getFirst(ValueJson.readKeys(after, plan.keyColumns()), null);
  }

  /** The last key of this lap, or null for the table's end. */
  public @Nullable Key until(Plan plan) {
    return until == null ? null : ValueJson.readKeys(until, plan.keyColumns()).get(0);
  }

  boolean isAtStart() {
    return after.equals(START);
  }

  /** Every row is to be compared once more. */
  Scan doubted(String newReason) {
    return new Scan(newReason, false, order, after, null, isAtStart() ? null : after, 0);
  }

  /**
   * This scan under a plan. It starts anew if the keys have changed.
   *
   * @param sameKeys whether they are known to be those of the last plan, since format 1 noted no
   *     order
   */
  Scan under(Plan plan, boolean sameKeys) {
    boolean fits =
        isAtStart()
            || order.equals(orderOf(plan))
            || (order.isEmpty() && sameKeys && KeyOrder.of(plan).isPlain());
    return fits
        ? new Scan(reason, copying, orderOf(plan), after, until, again, rows)
        : whole(reason).under(plan, true);
  }

  /**
   * The scan after one more chunk, or null at its end.
   *
   * @param last the chunk's last key, or null if it reached the end of the lap
   * @param doubted whether a doubt came while the chunk was being read
   */
  @Nullable Scan advanced(@Nullable Key last, long read, boolean doubted) {
    String place = last == null ? START : ValueJson.writeKeys(List.of(last));
    if (doubted) {
      return new Scan(reason, false, order, place, null, null, 0).doubted(reason);
    }
    if (last != null) {
      return new Scan(reason, copying, order, place, until, again, rows + read);
    }
    return again == null ? null : new Scan(reason, false, order, START, again, null, rows + read);
  }

  private static String orderOf(Plan plan) {
    String shape =
        plan.keyColumns().stream()
                .map(column -> column.name() + " " + column.type() + "\n")
                .collect(joining())
            + KeyOrder.of(plan).parts().stream()
                .map(part -> part.position() + " " + part.descending())
                .toList();
    return Hashing.sha256().hashString(shape, UTF_8).toString().substring(0, 16);
  }
}
