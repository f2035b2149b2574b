package dev.sluice.binlog.statement;

import dev.sluice.binlog.statement.Statement.Kind;
import dev.sluice.binlog.statement.Tokens.Token;
import dev.sluice.core.schema.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
      case "CREATE", "ALTER", "DROP", "RENAME" -> definition(first.keyword().equals("DROP"));
      case "TRUNCATE", "REPAIR" -> namedTables();
      case "SET" -> set();
      // MariaDB's ANALYZE also runs an UPDATE or a DELETE.
      case "ANALYZE" ->
          Statement.of(tokens.next().keyword().startsWith("TABLE") ? Kind.HARMLESS : Kind.WRITE);
      case "GRANT", "REVOKE", "FLUSH", "OPTIMIZE", "SAVEPOINT", "RELEASE", "INSTALL", "UNINSTALL" ->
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

  private Statement set() {
    return switch (tokens.next().keyword()) {
      case "PASSWORD", "DEFAULT" -> Statement.of(Kind.HARMLESS);
      case "STATEMENT" -> skipTo("FOR") ? statement() : Statement.of(Kind.WRITE);
      default -> Statement.of(Kind.WRITE);
    };
  }

  /** The first word that is a kind of object says what the statement defines. */
  private Statement definition(boolean drop) {
    boolean destroys = drop;
    for (Token token = tokens.next(); token.type() != Tokens.Type.END; token = tokens.next()) {
      switch (token.keyword()) {
        case "REPLACE" -> destroys = true;
        case "TABLE", "TABLES", "INDEX", "SEQUENCE" -> {
          return namedTables();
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
  private Statement namedTables() {
    List<TableName> spelt = new ArrayList<>();
    Kind kind = Kind.DDL;
    Token beforeLast = new Token(Tokens.Type.OTHER, "");
    Token last = beforeLast;
    Token token = tokens.next();
    while (token.type() != Tokens.Type.END) {
      Token following = tokens.next();
      boolean afterDot = last.type() == Tokens.Type.DOT || last.type() == Tokens.Type.LOOSE_DOT;
      if (token.isName() && afterDot && beforeLast.isName()) {
        spelt.add(new TableName(beforeLast.text(), token.text()));
      }
      boolean qualified = last.type() == Tokens.Type.DOT && beforeLast.isName();
      if (token.isName() && !qualified && following.type() != Tokens.Type.DOT) {
        spelt.add(new TableName(defaultDatabase, token.text()));
      }
      if (!afterDot && token.keyword().equals("SELECT")) {
        kind = Kind.WRITE;
      }
      beforeLast = last;
      last = token;
      token = following;
    }
    return about(spelt, kind);
  }

  /**
   * A column renamed in a copy counts as renamed in its original, since the swap will not say so.
   */
  private Statement about(List<TableName> spelt, Kind kind) {
    Map<String, String> renames = ColumnRenames.in(new Tokens(sql, quoting));
    Set<TableName> named = new HashSet<>();
    for (TableName name : spelt) {
      named.addAll(watched.resembling(name.database(), name.table()));
      if (!renames.isEmpty()) {
        named.addAll(watched.originalsOf(name.database(), name.table()));
      }
    }
    return new Statement(kind, "", named, renames);
  }

  private boolean skipTo(String keyword) {
    Token token = tokens.next();
    while (token.type() != Tokens.Type.END && !token.keyword().equals(keyword)) {
      token = tokens.next();
    }
    return token.type() != Tokens.Type.END;
  }
}
