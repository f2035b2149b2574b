package dev.sluice.rules.text;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.server.Server;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A regular expression of the source's dialect, run by RE2. */
public final class Regex {
  /** What ends a line for ICU, as the inside of a class. */
  static final String ICU_BREAKS = "\\n-\\r\\x{85}\\x{2028}\\x{2029}";

  private final RegexTranslator.Translation translation;
  private final com.google.re2j.Pattern compiled;
  private final boolean icu;

  /** Letters that ICU might match with several of the pattern's, as ß with ss. */
  private final BitSet expanding = new BitSet();

  public Regex(String pattern, boolean caseBlind, Server server) {
    this.icu = !server.mariaDb();
    if (icu && server.isMySql57()) {
      throw new InvalidRule(
          "MySQL 5.7 matches regular expressions byte by byte, in a dialect of its own.",
          "Use LIKE, LOCATE or a function of your own.");
    }
    if (!icu && !server.variable("default_regex_flags").isEmpty()) {
      throw new InvalidRule(
          "The source's default_regex_flags change what patterns mean.",
          "Clear that variable, or use LIKE.");
    }
    this.translation = RegexTranslator.translate(pattern, caseBlind, server);
    try {
      this.compiled = com.google.re2j.Pattern.compile(translation.re2());
    } catch (com.google.re2j.PatternSyntaxException e) {
      throw RegexTranslator.refused("has " + e.getDescription(), "Simplify it.");
    }
    if (icu && caseBlind) {
      if (translation.literals().codePoints().anyMatch(CaseFolding.EXPANDING::containsKey)) {
        throw RegexTranslator.refused(
            "holds a letter such as ß, which MySQL also matches with several others",
            "Put the letter in brackets with another, or use a _bin collation.");
      }
      String folded = CaseFolding.fold(translation.literals());
      CaseFolding.EXPANDING.forEach(
          (letter, letters) -> expanding.set(letter, folded.contains(letters)));
    }
  }

  /**
   * Refuses a pattern whose matches can be empty, because the engines step past those differently.
   */
  public Regex consuming() {
    if (translation.mayBeEmpty()) {
      throw RegexTranslator.refused(
          "can match empty text", "Make it take a character, as with + in place of *.");
    }
    return this;
  }

  public boolean isIn(String text) {
    com.google.re2j.Matcher matcher = matcher(text);
    boolean found = matcher.find();
    if (found && icu && text.endsWith("\r\n")) {
      end(matcher, text);
    }
    return found;
  }

  /** The first match, or null. */
  public @Nullable String first(String text) {
    com.google.re2j.Matcher matcher = matcher(text);
    return matcher.find() ? text.substring(matcher.start(), end(matcher, text)) : null;
  }

  /** Replaces every match, and gives up once the result is longer than a limit. */
  public String replace(String text, List<Object> replacement, LongConsumer grown) {
    com.google.re2j.Matcher matcher = matcher(text);
    StringBuilder result = new StringBuilder();
    int done = 0;
    while (done < text.length() && matcher.find(done)) {
      int end = end(matcher, text);
      result.append(text, done, matcher.start());
      for (Object part : replacement) {
        if (!(part instanceof Integer group)) {
          result.append(part);
        } else if (matcher.start(group) >= 0) {
          result.append(
              text, Math.min(matcher.start(group), end), Math.min(matcher.end(group), end));
        }
        grown.accept(result.length());
      }
      done = end;
    }
    return result.append(text, done, text.length()).toString();
  }

  /** A replacement as text and group numbers. MariaDB writes a group as \1, and MySQL as $1. */
  public List<Object> replacement(String written) {
    List<Object> parts = new ArrayList<>();
    Matcher token =
        Pattern.compile(
                icu
                    ? "(?s)\\$(\\d\\d?)|\\\\([^uU])|([^$\\\\]+)"
                    : "(?s)\\\\(\\d)|\\\\(.)|([^\\\\]+)")
            .matcher(written);
    for (int at = 0; at < written.length(); at = token.end()) {
      boolean known = token.region(at, written.length()).lookingAt();
      int group = known && token.group(1) != null ? Integer.parseInt(token.group(1)) : 0;
      if (!known || group >= translation.groups().size()) {
        throw new InvalidRule(
            "The replacement names no group of the pattern, or ends in an escape.",
            icu
                ? "Write $1 for the first group, and \\\\$ for the sign."
                : "Write \\\\1 for the first group.");
      }
      parts.add(
          token.group(1) != null
              ? translation.groups().get(group)
              : token.group(token.group(2) != null ? 2 : 3));
    }
    return List.copyOf(parts);
  }

  private com.google.re2j.Matcher matcher(String text) {
    if (!expanding.isEmpty() && text.chars().anyMatch(expanding::get)) {
      throw new RuleFailure(
          "A value holds a letter such as ß, which MySQL may match with several letters.");
    }
    return compiled.matcher(text);
  }

  private int end(com.google.re2j.Matcher matcher, String text) {
    for (int anchor : translation.anchors()) {
      int at = matcher.start(anchor);
      if (icu && at == text.length() - 1 && text.endsWith("\r\n")) {
        throw new RuleFailure(
            "A $ falls inside a value's final CR LF, where MySQL does not match it.");
      }
      if (at >= 0) {
        return at;
      }
    }
    return matcher.end();
  }
}
