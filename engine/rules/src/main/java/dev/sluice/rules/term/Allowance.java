package dev.sluice.rules.term;

import dev.sluice.core.value.Values;
import dev.sluice.rules.RuleFailure;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the text that one row's rules hold at once, so that no rule can fill the heap. Only terms
 * that can give long text are counted, each until the term around it has its own result.
 */
public final class Allowance {
  public static final String EXCEEDED =
      "The rules build more text than one row may: 16 million characters plus four times the row's size.";

  /** A term whose type is no longer than this is not counted. */
  private static final long SHORT = 4096;

  private static final long FREE = 16 << 20;
  private static final int PER_CHARACTER_OF_THE_ROW = 4;
  private static final Object[] NO_ROW = {};
  private static final ThreadLocal<Allowance> CURRENT = ThreadLocal.withInitial(Allowance::new);

  private @Nullable Object[] row = NO_ROW;
  private long held;
  private int depth;

  private Allowance() {}

  /** Whether the rules of a row may hold this many characters. */
  public static boolean covers(long characters, @Nullable Object[] row) {
    return characters <= FREE || characters <= FREE + PER_CHARACTER_OF_THE_ROW * Values.size(row);
  }

  /** Fails before text of this many characters is made, if it cannot be held. */
  public static void require(long characters) {
    if (characters > SHORT) {
      CURRENT.get().check(characters);
    }
  }

  /** Makes a term's results count against the allowance, if its type can hold long text. */
  static Evaluator counting(Type type, Evaluator code) {
    boolean mayBeLong =
        type.kind() == Kind.JSON || (type.kind() == Kind.TEXT && type.length() > SHORT);
    return mayBeLong ? counting(code) : code;
  }

  /** Makes the code's results count against the allowance. The outermost call starts at zero. */
  public static Evaluator counting(Evaluator code) {
    return row -> CURRENT.get().count(code, row);
  }

  private @Nullable Object count(Evaluator code, @Nullable Object[] input) {
    long before = held;
    row = input;
    depth++;
    try {
      Object value = code.of(input);
      held = before;
      check(Values.size(value));
      before += Values.size(value);
      return value;
    } finally {
      depth--;
      held = depth == 0 ? 0 : before;
      row = depth == 0 ? NO_ROW : row;
    }
  }

  private void check(long more) {
    if (!covers(held + more, row)) {
      throw new RuleFailure(EXCEEDED);
    }
  }
}
