package dev.sluice.binlog.statement;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.sluice.binlog.statement.Statement.Kind;
import dev.sluice.binlog.statement.Tokens.Token;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Classifies a statement by its first words and the names in it. No grammar is involved, so syntax
 * that is newer than this code raises a doubt and is never misread.
 */
public final class Statements {
  private final String sql;
  private final Quoting quoting;
  private final Tokens tokens;
  private final String defaultDatabase;
  private final WatchedTables watched;

  private Statements(String sql, Quoting quoting, String defaultDatabase, WatchedTables watched) {
    this.sql = sql;
    this.quoting = quoting;
    this.tokens = new Tokens(sql, quoting);
    this.defaultDatabase = defaultDatabase;
    this.watched = watched;
  }

  public static Statement classify(
      String sql, Quoting quoting, String defaultDatabase, WatchedTables watched) {
    return new Statements(sql, quoting, defaultDatabase, watched).statement();
  }

  private Statement statement() {
    Token first = tokens.next();
    if (first.type() == Tokens.Type.END) {
      return Statement.of(Kind.HARMLESS);
    }
    return switch (first.keyword()) {
      case "BEGIN" -> Statement.of(tokens.rest().isEmpty() ? Kind.BEGIN : Kind.WRITE);
      case "COMMIT" -> Statement.of(Kind.COMMIT);
      case "ROLLBACK" -> Statement.of(skipTo("TO") ? Kind.ROLLBACK_TO_SAVEPOINT : Kind.ROLLBACK);
      case "XA" -> xa();
      case "CREATE", "ALTER", "DROP", "RENAME" -> definition(first.keyword());
      case "TRUNCATE", "REPAIR", "OPTIMIZE" -> namedTables(first.keyword(), "TABLE");
      case "INSERT", "REPLACE", "UPDATE", "DELETE" -> write(first.keyword());
      case "SET" -> set();
      // MariaDB's ANALYZE also runs an UPDATE or a DELETE.
      case "ANALYZE" ->
          Statement.of(tokens.next().keyword().startsWith("TABLE") ? Kind.HARMLESS : Kind.WRITE);
      case "GRANT", "REVOKE", "FLUSH", "SAVEPOINT", "RELEASE", "INSTALL", "UNINSTALL" ->
          Statement.of(Kind.HARMLESS);
      default -> Statement.of(Kind.WRITE);
    };
  }

  private Statement xa() {
    Kind kind =
        switch (tokens.next().keyword()) {
          case "START", "BEGIN" -> Kind.XA_START;
          case "END" -> Kind.XA_END;
          case "COMMIT" -> Kind.XA_COMMIT;
          case "ROLLBACK" -> Kind.XA_ROLLBACK;
          default -> Kind.WRITE;
        };
    return new Statement(kind, tokens.rest(), Set.of());
  }

  private Statement write(String verb) {
    TableName written =
        WriteTarget.of(verb, tokens, defaultDatabase)
            .filter(table -> watched.resembling(table.database(), table.table()).isEmpty())
            .orElse(null);
    return new Statement(Kind.WRITE, "", Set.of(), Map.of(), written, null);
  }

  private Statement set() {
    return switch (tokens.next().keyword()) {
      case "PASSWORD", "DEFAULT" -> Statement.of(Kind.HARMLESS);
      case "STATEMENT" -> skipTo("FOR") ? statement() : Statement.of(Kind.WRITE);
      default -> Statement.of(Kind.WRITE);
    };
  }

  /** The first word that is a kind of object says what the statement defines. */
  private Statement definition(String verb) {
    boolean destroys = verb.equals("DROP");
    for (Token token = tokens.next(); token.type() != Tokens.Type.END; token = tokens.next()) {
      switch (token.keyword()) {
        case "REPLACE" -> destroys = true;
        case "TABLE", "TABLES", "INDEX", "SEQUENCE" -> {
          return namedTables(verb, token.keyword());
        }
        case "DATABASE", "SCHEMA" -> {
          return destroys ? droppedDatabase() : Statement.of(Kind.HARMLESS);
        }
        case "VIEW",
            "TRIGGER",
            "PROCEDURE",
            "FUNCTION",
            "PACKAGE",
            "EVENT",
            "USER",
            "ROLE",
            "SERVER",
            "TABLESPACE",
            "INSTANCE",
            "REFERENCE" -> {
          return Statement.of(Kind.HARMLESS);
        }
        default -> {}
      }
    }
    return new Statement(Kind.DDL, "", watched.all());
  }

  private Statement droppedDatabase() {
    Set<TableName> named = new HashSet<>();
    for (Token token = tokens.next(); token.type() != Tokens.Type.END; token = tokens.next()) {
      named.addAll(watched.inDatabase(token.text()));
    }
    return new Statement(Kind.DDL, "", named);
  }

  /** A logged CREATE TABLE ... SELECT is also a write, since it may call a function. */
  private Statement namedTables(String verb, String object) {
    SpeltNames names = new SpeltNames(tokens, defaultDatabase);
    // A new table changes no other, unless it is a MERGE table, through which its parts are
    // written.
    // An ALTER reaches another table only by a few clauses.
    boolean onlyFirst =
        object.equals("TABLE")
            && !names.hasKeyword("UNION")
            && (verb.equals("CREATE")
                || (verb.equals("ALTER")
                    && Stream.of("RENAME", "EXCHANGE", "CONVERT").noneMatch(names::hasKeyword)));
    Alteration harmless = harmless(verb, object);
    Set<TableName> named =
        watchedAmong(
            object.equals("INDEX")
                ? names.after("ON")
                : onlyFirst || (harmless != null && verb.equals("ALTER"))
                    ? names.first()
                    : names.all());
    Map<TableName, Renames> renames = new HashMap<>();
    Map<TableName, TableName> moves = names.moves(verb.equals("RENAME"));
    SetMultimap<TableName, TableName> traded = traded(moves);
    Set<TableName> replaced = replacedUnseen(moves);
    for (TableName table : Sets.union(traded.keySet(), replaced)) {
      renames.put(
          table,
          new Renames(
              Map.of(), List.of(), List.copyOf(traded.get(table)), replaced.contains(table)));
    }
    ColumnRenames columns = new ColumnRenames(new Tokens(verb.equals("ALTER") ? sql : "", quoting));
    if (!columns.renamed.isEmpty() || !columns.dropped.isEmpty()) {
      for (TableName table : watchedAmong(names.first())) {
        renames.put(
            table,
            new Renames(columns.renamed, columns.lost(), List.copyOf(traded.get(table)), false));
      }
    }
    // A column renamed in a copy counts as renamed in its original, since the swap will not say so.
    for (TableName copy : columns.renamed.isEmpty() ? List.<TableName>of() : names.first()) {
      for (TableName table : watched.originalsOf(copy.database(), copy.table())) {
        renames.putIfAbsent(table, new Renames(columns.renamed, List.of(), List.of(), false));
      }
    }
    if (harmless != null) {
      renames.keySet().retainAll(named);
    }
    named.addAll(renames.keySet());
    return new Statement(
        names.hasKeyword("SELECT") ? Kind.WRITE : Kind.DDL, "", named, renames, null, harmless);
  }

  private @Nullable Alteration harmless(String verb, String object) {
    if (verb.equals("OPTIMIZE") || object.equals("INDEX")) {
      return Alteration.NO_COLUMNS;
    }
    return verb.equals("ALTER") ? HarmlessForms.of(new Tokens(sql, quoting)).orElse(null) : null;
  }

  private Set<TableName> watchedAmong(List<TableName> spelt) {
    return spelt.stream()
        .flatMap(name -> watched.resembling(name.database(), name.table()).stream())
        .collect(toCollection(HashSet::new));
  }

  /**
   * The followed tables whose names were taken by one that is neither followed nor a known copy.
   */
  private Set<TableName> replacedUnseen(Map<TableName, TableName> origins) {
    Set<TableName> replaced = new HashSet<>();
    origins.forEach(
        (now, was) -> {
          if (watchedAmong(List.of(was)).isEmpty()
              && watched.originalsOf(was.database(), was.table()).isEmpty()) {
            replaced.addAll(watchedAmong(List.of(now)));
          }
        });
    return replaced;
  }

  /** Takes each moved table's first name by its last one. */
  private SetMultimap<TableName, TableName> traded(Map<TableName, TableName> origins) {
    SetMultimap<TableName, TableName> traded = HashMultimap.create();
    origins.forEach(
        (now, was) -> {
          for (TableName one : watched.resembling(now.database(), now.table())) {
            for (TableName other : watched.resembling(was.database(), was.table())) {
              if (!one.equals(other)) {
                traded.put(one, other);
                traded.put(other, one);
              }
            }
          }
        });
    return traded;
  }

  private boolean skipTo(String keyword) {
    Token token = tokens.next();
    while (token.type() != Tokens.Type.END && !token.keyword().equals(keyword)) {
      token = tokens.next();
    }
    return token.type() != Tokens.Type.END;
  }
}
