package dev.sluice.planning.admission;

import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.planning.source.RenameGuess;
import dev.sluice.planning.source.SourceTable;
import dev.sluice.store.Stores;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which source columns an entry copies. An entry that hides a column copies only the
 * columns that existed at its first run, even if renamed, and those that the user admits. Any other
 * is held back, since it may be a copy of a hidden one. It does no I/O.
 */
public final class Gate {
  private static final String ALL = "*";

  /** Marks a name under {@code only} among the ruled ones. */
  private static final String ONLY = "only: ";

  private final TableEntry entry;
  private final SourceTable source;
  private final Admission before;
  private final List<String> present;
  private final Set<String> hidden = new TreeSet<>();
  private final Set<String> suspect = new TreeSet<>();
  private final Set<String> known = new TreeSet<>();
  private boolean patternHides;

  public Gate(TableEntry entry, SourceTable source, Admission before) {
    this.entry = entry;
    this.source = source;
    this.before = before;
    this.present = Admission.fold(Column.names(source.schema().columns()));
    suspect.addAll(before.suspect());
    known.addAll(before.known());
    // A column that a rule replaced stays hidden once it is gone, since it may have been renamed.
    Stream.concat(present.stream(), before.hidden().stream())
        .filter(name -> hides(entry.rules(), name))
        .forEach(hidden::add);
  }

  /** The admission of an entry that has run with these columns, and holds nothing back. */
  public static Admission taking(Collection<String> columns, RuleSet rules) {
    List<String> known = Admission.fold(columns);
    List<String> hidden = known.stream().filter(name -> hides(rules, name)).toList();
    return new Admission(
        known, hidden, List.of(), List.of(), ruled(rules), null, List.of(), List.of());
  }

  /** Says that the entry's pattern replaces a column of some other table. */
  public void hideWithPattern() {
    patternHides = true;
  }

  /** Follows the column renames and drops that the binlog has shown. */
  public void follow(SeenDdl ddl) {
    if (hides()) {
      known.removeAll(ddl.dropped());
      known.removeAll(ddl.vacated());
    }
    ddl.origins().forEach((name, origin) -> followRename(name, origin, ddl));
    List<String> harmless = ddl.harmless();
    if (harmless != null) {
      if (!hides()) {
        present.stream().filter(harmless::contains).forEach(known::add);
      }
      present.stream()
          .filter(
              name ->
                  !harmless.contains(name)
                      && !entry.rules().omits(name)
                      && !harmless.contains(SeenDdl.treatment(name, entry.rules())))
          .forEach(suspect::add);
    }
  }

  private void followRename(String name, String origin, SeenDdl ddl) {
    boolean vouched =
        (before.known().contains(origin) || lists(before.admit(), origin))
            && !ddl.dropped().contains(origin);
    if (name.equals(origin)) {
      if (vouched && before.known().contains(name)) {
        known.add(name);
      }
      return;
    }
    if (isMaskedAlike(name, origin)) {
      return;
    }
    boolean replacesTaken = before.known().contains(name) || isListed(name);
    if (origin.isEmpty()
        || isGuarded(origin)
        || (!vouched && replacesTaken && hides() && !isAdmitted(origin))) {
      suspect.add(name);
    } else if (vouched
        && (!present.contains(origin)
            || ddl.origins().containsKey(origin)
            || ddl.vacated().contains(origin))) {
      // If the old name is still in place, the rename may be that of an abandoned gh-ost or pt-osc
      // copy, and does not count.
      known.add(name);
    }
  }

  private boolean isMaskedAlike(String name, String origin) {
    RuleSet rules = entry.rules();
    return rules.maskOf(name).isPresent()
        && rules.maskOf(name).equals(rules.maskOf(origin))
        && !origin.isEmpty()
        && !rules.omits(origin)
        && !rules.sets(origin)
        && !before.suspects(origin);
  }

  /**
   * For renames that the bridge may have missed: suspects each column that could be a renamed
   * hidden or held-back one.
   */
  public void guessRenames(List<Column> former) {
    List<String> guarded =
        Column.names(former).stream().map(Admission::fold).filter(this::isGuarded).toList();
    if (!guarded.isEmpty()) {
      RenameGuess guess = new RenameGuess(former, source.schema().columns());
      guarded.forEach(name -> suspect.addAll(Admission.fold(guess.possibleNames(name))));
    }
  }

  /**
   * Ends the decision.
   *
   * @param hiddenElsewhere whether another entry hides a column of this name; asked of new ones
   *     only
   */
  public Admission decide(Predicate<String> hiddenElsewhere) {
    // The user has reviewed a column that is newly named under admit or in a rule, so clear its
    // suspicion.
    List<String> admit = Admission.fold(entry.admit());
    suspect.removeIf(name -> isListed(name) && !lists(before.admit(), name));
    List<String> ruled = ruledAsWritten();
    List<String> newlyRuled =
        ruled.stream().filter(name -> !before.ruled().contains(name)).toList();
    newlyRuled.forEach(suspect::remove);
    newlyRuled.stream().filter(this::passesByPatternAlone).forEach(known::add);
    for (String name : Admission.fold(entry.rules().only())) {
      if (!before.ruled().contains(ONLY + name)) {
        suspect.remove(name);
        known.add(name);
      }
    }
    suspectRewrittenFormulas();
    known.retainAll(present);
    if (!hides()) {
      present.stream()
          .filter(name -> !known.contains(name) && !hiddenElsewhere.test(name))
          .forEach(known::add);
    }
    List<String> heldBack =
        Column.names(source.schema().columns()).stream()
            .filter(name -> isHeldBack(Admission.fold(name)))
            .toList();
    return new Admission(
        List.copyOf(known),
        List.copyOf(hidden),
        List.copyOf(suspect),
        admit,
        ruled,
        source.formulas(),
        heldBack,
        before.leftovers());
  }

  /**
   * Suspects a copied generated column whose expression has changed and reads a hidden or held-back
   * column.
   */
  private void suspectRewrittenFormulas() {
    Map<String, String> former = before.formulas();
    source
        .formulas()
        .forEach(
            (name, formula) -> {
              boolean wasTaken =
                  (known.contains(name) || hidden.contains(name))
                      && !entry.rules().omits(name)
                      && !isListed(name);
              if (former != null
                  && wasTaken
                  && !formula.equals(former.get(name))
                  && present.stream()
                      .anyMatch(
                          read ->
                              !read.equals(name)
                                  && formula.contains(TableName.quote(read))
                                  && isKeptOut(read))) {
                suspect.add(name);
              }
            });
  }

  private boolean isKeptOut(String name) {
    return hidden.contains(name) || suspect.contains(name) || (hides() && isHeldBack(name));
  }

  private boolean isHeldBack(String name) {
    List<String> cells = Admission.fold(Stores.cells(entry.sink()));
    if (hidden.contains(name) && suspect.contains(name)) {
      // This mask lets all other characters through.
      return entry.rules().maskOf(name).equals(Optional.of(Mask.DIGITS))
          && !entry.rules().omits(name);
    }
    if ((hidden.contains(name) && !passesByPatternAlone(name))
        || (!cells.isEmpty() && !cells.contains(name))) {
      return false;
    }
    return suspect.contains(name)
        || !(known.contains(name) || isAdmitted(name) || cells.contains(name));
  }

  /** A pattern's set rule was written for other tables, so it does not admit a new column. */
  private boolean passesByPatternAlone(String name) {
    RuleSet rules = entry.rules();
    return rules.sets(name)
        && rules.mayRead(name)
        && !rules.conceals(name)
        && !entry.descent().binding().sets(name);
  }

  private boolean isGuarded(String formerName) {
    return !before.exposes(formerName) || entry.rules().omits(formerName);
  }

  private boolean hides() {
    return !hidden.isEmpty() || entry.rules().concealsAny() || !suspect.isEmpty() || patternHides;
  }

  private static boolean hides(RuleSet rules, String column) {
    return rules.conceals(column) || rules.sets(column);
  }

  private boolean isAdmitted(String name) {
    return entry.admit().contains(ALL) || isListed(name);
  }

  private boolean isListed(String name) {
    return lists(Admission.fold(entry.admit()), name);
  }

  private boolean lists(List<String> admit, String name) {
    return admit.contains(name)
        || admit.contains(Admission.fold(entry.from().table() + "." + name));
  }

  /**
   * With the patterns' rules that do not fit the table, so that one that comes to fit is not new.
   */
  private List<String> ruledAsWritten() {
    return Admission.fold(
        Stream.concat(
                ruled(entry.rules()).stream(),
                entry.descent().patterns().stream()
                    .flatMap(pattern -> pattern.rules().set().stream())
                    .map(RuleSet.Rule::name))
            .toList());
  }

  private static List<String> ruled(RuleSet rules) {
    return Admission.fold(
        Stream.of(
                rules.omit().stream(),
                rules.set().stream().map(RuleSet.Rule::name),
                rules.mask().stream().map(RuleSet.Masked::column),
                rules.only().stream().map(name -> ONLY + name))
            .flatMap(names -> names)
            .toList());
  }
}
