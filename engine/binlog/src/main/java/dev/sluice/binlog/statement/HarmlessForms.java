package dev.sluice.binlog.statement;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.sluice.binlog.statement.Tokens.Token;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Alteration.Kind;
import dev.sluice.core.schema.Alteration.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The closed list of {@code ALTER TABLE} clauses that keep every row, and the values of every
 * column that they do not name. A statement with any other clause is not harmless.
 */
final class HarmlessForms {
  private static final String INDEX = "(?:INDEX|KEY)";

  /** Matched against a clause's {@linkplain #shape shape}. */
  private static final Pattern NO_COLUMN =
      Pattern.compile(
          String.join(
              "|",
              "ADD (?:CONSTRAINT (?:\\S+ )?)?(?:UNIQUE|CHECK) .*",
              "ADD (?:" + INDEX + "|FULLTEXT|SPATIAL) .*",
              "DROP (?:" + INDEX + "|FOREIGN KEY|CHECK|CONSTRAINT)(?: IF EXISTS)? \\S+",
              "RENAME " + INDEX + " \\S+ TO \\S+",
              "ALTER " + INDEX + " \\S+ (?:VISIBLE|INVISIBLE|IGNORED|NOT IGNORED)",
              "ALTER (?:COLUMN )?\\S+ (?:SET DEFAULT .*|DROP DEFAULT)",
              "FORCE",
              "(?:(?:(?:COMMENT|ALGORITHM|LOCK|AUTO_INCREMENT|ROW_FORMAT|KEY_BLOCK_SIZE|STATS_\\w+) (?:= )?\\S+|ENGINE (?:= )?INNODB)(?: |$))+"));

  private static final Pattern NO_NAME =
      Pattern.compile(
          "IF|PRIMARY|FOREIGN|CONSTRAINT|PARTITION|PERIOD|SYSTEM|VECTOR|UNIQUE|CHECK|FULLTEXT|SPATIAL|INDEX|KEY");

  private static final Pattern STAYS_NULL =
      Pattern.compile(
          "\\w+(?: \\(\\))?(?: (?:UNSIGNED|SIGNED|ZEROFILL|BINARY|PRECISION|NULL|DEFAULT NULL|(?:CHARACTER SET|CHARSET|COLLATE|COMMENT) \\S+|VISIBLE|INVISIBLE))*");

  /** Words after which a column's definition may have changed rows, or started a cascade. */
  private static final Set<String> UNSAFE =
      Set.of("AUTO_INCREMENT", "SERIAL", "REFERENCES", "PRIMARY", "KEY", "PARTITION", "VERSIONING");

  private HarmlessForms() {}

  /** Takes the whole statement, which starts with ALTER. */
  static Optional<Alteration> of(Tokens tokens) {
    List<Token> all =
        Stream.generate(tokens::next).takeWhile(token -> token.type() != Tokens.Type.END).toList();
    int start =
        IntStream.range(0, all.size())
            .filter(i -> all.get(i).keyword().equals("ALTER"))
            .findFirst()
            .orElse(all.size());
    Matcher head =
        Pattern.compile("ALTER (?:ONLINE )?TABLE (?!IF )\\S+ (?:\\. \\S+ )?(?:NOWAIT |WAIT \\d+ )?")
            .matcher(words(all.subList(start, Math.min(all.size(), start + 10))) + " ");
    if (!head.lookingAt()) {
      return Optional.empty();
    }
    List<Step> steps = new ArrayList<>();
    boolean setsDefault = false;
    for (List<Token> clause :
        clauses(all.subList(start + CharMatcher.is(' ').countIn(head.group()), all.size()))) {
      String shape = shape(clause);
      setsDefault |= shape.contains(" SET DEFAULT ");
      if (NO_COLUMN.matcher(shape).matches()
          && !shape.matches(".*\\b(PARTITION|PARTITIONING|REFERENCES|PRIMARY)\\b.*")) {
        continue;
      }
      Step step = step(clause);
      if (step == null || steps.stream().anyMatch(other -> other.column().equals(step.column()))) {
        return Optional.empty();
      }
      steps.add(step);
    }
    // The default may be that of a column which the same statement adds.
    return setsDefault && steps.stream().anyMatch(step -> step.kind() == Kind.ADD_EMPTY)
        ? Optional.empty()
        : Optional.of(new Alteration(steps));
  }

  private static @Nullable Step step(List<Token> clause) {
    int at = clause.size() > 1 && clause.get(1).keyword().equals("COLUMN") ? 2 : 1;
    if (clause.size() <= at
        || !clause.get(at).isName()
        || NO_NAME.matcher(clause.get(at).keyword()).matches()) {
      return null;
    }
    String verb = clause.get(0).keyword();
    String column = Admission.fold(clause.get(at).text());
    List<Token> rest = clause.subList(at + 1, clause.size());
    if (verb.equals("DROP")) {
      return rest.isEmpty() ? new Step(Kind.DROP, column, null) : null;
    }
    if (verb.equals("CHANGE")
        && !rest.isEmpty()
        && rest.get(0).text().equals(clause.get(at).text())) {
      verb = "MODIFY";
      rest = rest.subList(1, rest.size());
    }
    String after = null;
    if (rest.size() > 2 && rest.get(rest.size() - 2).keyword().equals("AFTER")) {
      after = Admission.fold(Iterables.getLast(rest).text());
      rest = rest.subList(0, rest.size() - 2);
    } else if (rest.size() > 1 && Iterables.getLast(rest).keyword().equals("FIRST")) {
      after = "";
      rest = rest.subList(0, rest.size() - 1);
    }
    if (rest.isEmpty() || rest.stream().map(Token::keyword).anyMatch(UNSAFE::contains)) {
      return null;
    }
    return switch (verb) {
      case "ADD" ->
          new Step(
              STAYS_NULL.matcher(shape(rest)).matches() ? Kind.ADD_EMPTY : Kind.ADD_FILLED,
              column,
              after);
      case "MODIFY" -> modify(column, after, rest);
      default -> null;
    };
  }

  private static @Nullable Step modify(
      String column, @Nullable String after, List<Token> definition) {
    if (definition.stream().anyMatch(token -> token.keyword().equals("AS"))) {
      return null;
    }
    Matcher varchar =
        Pattern.compile("VARCHAR \\( (\\d{1,5}) \\)([^`]*)").matcher(words(definition));
    return varchar.matches() && !varchar.group(2).matches(".*(SET|CHARSET|COLLATE) '.*")
        ? new Step(Kind.MODIFY, column, after, varchar.group(2), Integer.parseInt(varchar.group(1)))
        : new Step(Kind.MODIFY, column, after);
  }

  /** Cuts at the commas that stand outside parentheses. */
  private static List<List<Token>> clauses(List<Token> tokens) {
    List<List<Token>> clauses = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      String word = i == tokens.size() ? "," : word(tokens.get(i));
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      if ((depth == 0 && word.equals(",")) || i == tokens.size()) {
        clauses.add(tokens.subList(start, i));
        start = i + 1;
      }
    }
    return clauses;
  }

  /** A clause's words, with {@code ()} in place of whatever stands in parentheses. */
  private static String shape(List<Token> clause) {
    StringJoiner shape = new StringJoiner(" ");
    int depth = 0;
    for (Token token : clause) {
      String word = word(token);
      if (depth == 0) {
        shape.add(word.equals("(") ? "()" : word);
      }
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
    }
    return shape.toString();
  }

  private static String words(List<Token> tokens) {
    return tokens.stream().map(HarmlessForms::word).collect(joining(" "));
  }

  /** Quoted text and names become one mark each, so that nothing in them is taken for syntax. */
  private static String word(Token token) {
    return switch (token.type()) {
      case WORD -> token.keyword();
      case QUOTED_NAME -> "`";
      case TEXT -> "'";
      case DOT, LOOSE_DOT, OTHER, END -> token.text();
    };
  }
}
