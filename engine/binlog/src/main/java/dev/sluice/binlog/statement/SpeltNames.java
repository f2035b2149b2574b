package dev.sluice.binlog.statement;

import dev.sluice.binlog.statement.Tokens.Token;
import dev.sluice.core.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Whatever could be a table's name in the rest of a statement. Keywords count too. */
final class SpeltNames {
  private static final Set<String> FILLERS =
      Set.of("IF", "NOT", "EXISTS", "TO", "AS", "NOWAIT", "WAIT");

  /** A name with the tables that it may mean, the likeliest first, and its keyword if it is one. */
  private record Name(List<TableName> meanings, String keyword) {}

  private final List<Name> names = new ArrayList<>();

  SpeltNames(Tokens tokens, String defaultDatabase) {
    Token beforeLast = new Token(Tokens.Type.OTHER, "");
    Token last = beforeLast;
    Token token = tokens.next();
    while (token.type() != Tokens.Type.END) {
      Token following = tokens.next();
      boolean afterDot = last.type() == Tokens.Type.DOT || last.type() == Tokens.Type.LOOSE_DOT;
      List<TableName> meanings = new ArrayList<>();
      if (token.isName() && afterDot && beforeLast.isName()) {
        meanings.add(new TableName(beforeLast.text(), token.text()));
      }
      boolean qualified = last.type() == Tokens.Type.DOT && beforeLast.isName();
      if (token.isName() && !qualified && following.type() != Tokens.Type.DOT) {
        meanings.add(new TableName(defaultDatabase, token.text()));
      }
      if (last.type() == Tokens.Type.LOOSE_DOT
          && !meanings.isEmpty()
          && beforeLast.isName()
          && !FILLERS.contains(beforeLast.keyword())
          && !names.isEmpty()) {
        // In `raw . t` the two words are one name.
        meanings.addAll(names.remove(names.size() - 1).meanings);
      }
      if (!meanings.isEmpty()) {
        names.add(new Name(meanings, afterDot ? "" : token.keyword()));
      }
      beforeLast = last;
      last = token;
      token = following;
    }
  }

  boolean hasKeyword(String keyword) {
    return names.stream().anyMatch(name -> name.keyword.equals(keyword));
  }

  List<TableName> all() {
    return names.stream().flatMap(name -> name.meanings.stream()).toList();
  }

  /** What the name after a keyword may mean, or every name if the keyword is missing. */
  List<TableName> after(String keyword) {
    for (int i = 0; i + 1 < names.size(); i++) {
      if (names.get(i).keyword.equals(keyword)) {
        return names.get(i + 1).meanings;
      }
    }
    return all();
  }

  /** What the first name may mean. */
  List<TableName> first() {
    return names.stream()
        .filter(name -> !Set.of("IF", "NOT", "EXISTS").contains(name.keyword))
        .findFirst()
        .map(Name::meanings)
        .orElse(List.of());
  }

  /**
   * Each renamed table's first name by its last one.
   *
   * @param list whether the statement is RENAME TABLE, as opposed to ALTER TABLE with a RENAME in
   *     it
   */
  Map<TableName, TableName> moves(boolean list) {
    List<Name> words =
        names.stream()
            .filter(name -> !FILLERS.contains(name.keyword) && !name.keyword.matches("\\d+"))
            .toList();
    Map<TableName, TableName> origins = new HashMap<>();
    for (int i = 0; i + 1 < words.size(); i += list ? 2 : 1) {
      if (list || words.get(i).keyword.equals("RENAME")) {
        TableName from = words.get(list ? i : 0).meanings.get(0);
        origins.put(
            words.get(i + 1).meanings.get(0),
            Objects.requireNonNullElse(origins.remove(from), from));
      }
    }
    return origins;
  }
}
