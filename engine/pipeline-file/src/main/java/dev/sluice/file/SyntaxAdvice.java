package dev.sluice.file;

import dev.sluice.core.problem.Problem;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * Says what a YAML syntax error most likely is. The parser's own messages quote the file, and so
 * may quote a password: none of their text is passed on.
 */
final class SyntaxAdvice {
  private static final String QUOTE = "Put the whole value in double quotes.";
  private static final Pattern TAB_INDENT = Pattern.compile(" *\t.*");
  private static final Pattern QUOTED_START = Pattern.compile(".*:\\s+('[^']*+'|\"[^\"]*+\")\\s*");
  private static final Pattern VALUE_START = Pattern.compile("(.*[:,\\[]|\\s*-)\\s*");

  private static final Pattern LOOKALIKE = Pattern.compile("^[\\s\\w-]*+(\\uFF1A|:[\\h&&[^ \\t]])");

  private SyntaxAdvice() {}

  static List<Problem> on(MarkedYAMLException error, Source source) {
    Mark mark = error.getProblemMark();
    if (source.after(mark).startsWith("\t")) {
      return tabs(source, mark.getLine());
    }
    Mark context = error.getContextMark() == null ? mark : error.getContextMark();
    return List.of(diagnose(source, mark, context));
  }

  private static List<Problem> tabs(Source source, int first) {
    List<String> lines = source.text().lines().toList();
    return IntStream.range(0, lines.size())
        .filter(i -> i == first || (i > first && TAB_INDENT.matcher(lines.get(i)).matches()))
        .mapToObj(i -> new Problem(i + 1, "YAML allows no tab here.", "Use spaces."))
        .toList();
  }

  /** The parser gave up at {@code mark}, in a construct that starts at {@code context}. */
  private static Problem diagnose(Source source, Mark mark, Mark context) {
    int line = mark.getLine() + 1;
    int contextLine = context.getLine() + 1;
    String before = source.before(mark);
    String after = source.after(mark);
    String construct = source.after(context);
    if (LOOKALIKE.matcher(before).find() || LOOKALIKE.matcher(construct).find()) {
      return new Problem(
          LOOKALIKE.matcher(before).find() ? line : contextLine,
          "A key is followed by a full-width colon, or its colon by a space that is not a plain one.",
          "Type the colon and the space again.");
    }
    if (before.endsWith("$") && after.startsWith("{")) {
      return new Problem(
          line,
          "A ${VARIABLE} between braces or brackets is not quoted.",
          "Put the value in double quotes, as in \"${VARIABLE}\".");
    }
    if (construct.startsWith("\"") && before.matches(".*\\\\[xuU]?")) {
      return new Problem(
          line,
          "A backslash in double quotes starts an escape that YAML does not know.",
          "Double the backslash, or leave the double quotes out.");
    }
    if (QUOTED_START.matcher(before).matches() && !after.isBlank()) {
      return new Problem(
          line,
          "A value starts with a quote, and goes on after the closing one.",
          "Put the whole value in double quotes, as in \"'a' = b\", or add the missing comma.");
    }
    if (construct.matches("[`@%*&!|>].*")
        && VALUE_START.matcher(source.before(context)).matches()) {
      return new Problem(
          contextLine,
          "A value starts with a character that YAML reserves: a backtick or one of @ % * & ! | >.",
          QUOTE);
    }
    if (after.startsWith(":") && before.contains(": ")) {
      return new Problem(line, "A value holds a colon followed by a space.", QUOTE);
    }
    if (construct.matches("[\"'].*")) {
      return new Problem(
          contextLine, "A quote that opens here is not closed.", "Add the closing quote.");
    }
    if (construct.matches("[{\\[].*")) {
      return new Problem(
          contextLine,
          "YAML cannot read what stands between these braces or brackets.",
          "Close them, separate the entries with commas, and quote values that hold punctuation.");
    }
    // A key that lacks its colon is noticed only at the next token.
    boolean keyWithoutColon = !construct.isBlank() && !construct.matches(".*:(\\s.*)?|-.*");
    return new Problem(
        keyWithoutColon ? contextLine : line,
        "This is not valid YAML.",
        "Check the indentation here and on the line above, and that each key is followed by a"
            + " plain colon and a space.");
  }
}
