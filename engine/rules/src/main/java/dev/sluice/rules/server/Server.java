package dev.sluice.rules.server;

import com.google.common.base.Splitter;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.ServerProbe;
import java.util.BitSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The source as rules see it. Nothing is asked before a rule needs it. */
public final class Server {
  private final Facts facts;

  public Server(Facts facts) {
    this.facts = facts;
  }

  public boolean mariaDb() {
    return facts
        .text("flavour", probe -> value(probe, "VERSION()").contains("Maria") ? "MariaDB" : "MySQL")
        .equals("MariaDB");
  }

  /**
   * Whether the source gives this expression a non-NULL value, where releases differ. The
   * expression never comes from a user.
   */
  public boolean answers(String expression) {
    return facts.text(expression, probe -> value(probe, expression + " IS NOT NULL")).equals("1");
  }

  /**
   * Whether the source is MySQL 5.7. Plans do not store this, since it is only used to refuse
   * rules.
   */
  public boolean isMySql57() {
    return facts.holdsNow(probe -> value(probe, "VERSION()").startsWith("5.7."));
  }

  /** The most digits that a DECIMAL has after its point. */
  public int maxScale() {
    return mariaDb() ? 38 : 30;
  }

  public Set<String> modes() {
    return Set.copyOf(Splitter.on(',').splitToList(variable("sql_mode")));
  }

  /** A system variable, whose name never comes from a rule. */
  public String variable(String name) {
    return facts.text(name, probe -> value(probe, "@@" + name));
  }

  /** The collation of text constants. */
  public String connectionCollation() {
    return variable("collation_connection");
  }

  /** The server's spelling of a utf8mb4 or other collation, if it has it. */
  public Optional<String> collationNamed(String written) {
    String name = written.toLowerCase(Locale.ROOT).replaceFirst("^utf8_", "utf8mb3_");
    if (!name.matches("[a-z0-9_]{1,64}")) {
      return Optional.empty();
    }
    String known =
        facts.text(
            "has " + name,
            probe ->
                value(
                    probe,
                    "COUNT(*) > 0 FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY"
                        + " WHERE '%s' IN (COLLATION_NAME, CONCAT(CHARACTER_SET_NAME, '_', COLLATION_NAME))"
                            .formatted(name)));
    return known.equals("1") ? Optional.of(name) : Optional.empty();
  }

  /** The collation of {@code CONVERT(x USING utf8mb4)}. */
  public String utf8mb4Collation() {
    return facts.text(
        "utf8mb4 default", probe -> value(probe, "COLLATION(CONVERT('' USING utf8mb4))"));
  }

  public CharacterSet characterSet(String name) {
    return CharacterSet.named(name, facts);
  }

  public Weights weights(String collation) {
    return Weights.of(collation, facts);
  }

  public CaseMap caseMap(String collation, boolean upper) {
    return CaseMap.of(collation, upper, facts);
  }

  /** The code points that a class such as {@code \w} matches in a regular expression. */
  public BitSet regexClass(String name, boolean caseBlind) {
    return RegexClasses.members(name, caseBlind, facts);
  }

  public ZoneOffsets zone() {
    return ZoneOffsets.of(facts);
  }

  /** A zone that CONVERT_TZ is given: an offset, a name or SYSTEM. */
  public Zone zone(String name) {
    return Zone.named(name, lastUnixSecond(), facts);
  }

  /** The last second since 1970 that the source converts to and from local time. */
  public long lastUnixSecond() {
    if (!answers("FROM_UNIXTIME(2147483648)")) {
      return Integer.MAX_VALUE;
    }
    return mariaDb() ? 0xFFFFFFFFL : 32_536_771_199L;
  }

  /** The date in the source's own time zone, as yyyy-MM-dd. */
  public String today() {
    return facts.current("today", probe -> value(probe, "CAST(CURDATE() AS CHAR)"));
  }

  /** Notes that a rule calls this version of a function that Sluice has and the source lacks. */
  public void noteLacking(String function, String version) {
    facts.note(Plan.USER_FUNCTION + function, version);
  }

  static String value(ServerProbe probe, String expression) {
    return Objects.requireNonNullElse(probe.query("SELECT " + expression).get(0).get(0), "");
  }
}
