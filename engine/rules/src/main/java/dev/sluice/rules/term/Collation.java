package dev.sluice.rules.term;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.CharacterSet;

/**
 * A text's collation, and its coercibility, which decides whose collation wins when texts are
 * mixed.
 *
 * @param name as the server spells it, or {@code binary}
 * @param claim what the servers call coercibility
 * @param ascii whether the server knows the text to be ASCII
 */
public record Collation(String name, Claim claim, boolean ascii) {
  /** That of NULL, which yields to any other. */
  public static final Collation NONE = new Collation("binary", Claim.NULL, true);

  /** Strongest first. */
  public enum Claim {
    EXPLICIT,
    CLASH,
    COLUMN,
    CONSTANT,
    NUMBER,
    NULL
  }

  public boolean binary() {
    return name.equals("binary");
  }

  public String charset() {
    return binary() ? name : name.substring(0, name.indexOf('_'));
  }

  public boolean unicode() {
    return CharacterSet.isUnicode(charset());
  }

  public Collation claiming(Claim other) {
    return new Collation(name, other, ascii);
  }

  /** The collation in which this text and another are compared or joined. */
  public Collation with(Collation other) {
    Collation winner = charset().equals(other.charset()) ? inOneSet(other) : acrossSets(other);
    return new Collation(winner.name, winner.claim, ascii && other.ascii);
  }

  private Collation inOneSet(Collation other) {
    if (claim != other.claim || name.equals(other.name)) {
      return claim.compareTo(other.claim) <= 0 ? this : other;
    }
    if (claim == Claim.EXPLICIT || (name.endsWith("_bin") && other.name.endsWith("_bin"))) {
      throw clash(other);
    }
    if (name.endsWith("_bin") || other.name.endsWith("_bin")) {
      return name.endsWith("_bin") ? this : other;
    }
    return new Collation(charset() + "_bin", Claim.CLASH, false);
  }

  private Collation acrossSets(Collation other) {
    int order = claim.compareTo(other.claim);
    if (binary() || other.binary()) {
      return order < 0 || (order == 0 && binary()) ? this : other;
    }
    if (absorbs(other) || other.absorbs(this)) {
      return absorbs(other) ? this : other;
    }
    Collation weaker = order < 0 ? other : this;
    if (order == 0 || weaker.claim.compareTo(Claim.CONSTANT) < 0) {
      throw clash(other);
    }
    return order < 0 ? this : other;
  }

  private boolean absorbs(Collation other) {
    int order = claim.compareTo(other.claim);
    boolean wider =
        !other.unicode() || (charset().equals("utf8mb4") && other.name.startsWith("utf8"));
    return (unicode() && (order < 0 || (order == 0 && wider)))
        || (other.ascii && (order < 0 || (order == 0 && !ascii)));
  }

  private InvalidRule clash(Collation other) {
    return new InvalidRule(
        "The collations " + name + " and " + other.name + " cannot be mixed.",
        "Choose one, as in CONVERT(x USING utf8mb4) COLLATE utf8mb4_general_ci.");
  }
}
