package dev.sluice.rules.syntax;

import com.alibaba.druid.sql.ast.SQLCurrentTimeExpr;
import com.alibaba.druid.sql.ast.SQLDataType;
import com.alibaba.druid.sql.ast.SQLDataTypeRefExpr;
import com.alibaba.druid.sql.ast.SQLExpr;
import com.alibaba.druid.sql.ast.expr.SQLAggregateExpr;
import com.alibaba.druid.sql.ast.expr.SQLBetweenExpr;
import com.alibaba.druid.sql.ast.expr.SQLBinaryExpr;
import com.alibaba.druid.sql.ast.expr.SQLBinaryOpExpr;
import com.alibaba.druid.sql.ast.expr.SQLBinaryOperator;
import com.alibaba.druid.sql.ast.expr.SQLBooleanExpr;
import com.alibaba.druid.sql.ast.expr.SQLCaseExpr;
import com.alibaba.druid.sql.ast.expr.SQLCastExpr;
import com.alibaba.druid.sql.ast.expr.SQLCharExpr;
import com.alibaba.druid.sql.ast.expr.SQLDateExpr;
import com.alibaba.druid.sql.ast.expr.SQLExtractExpr;
import com.alibaba.druid.sql.ast.expr.SQLHexExpr;
import com.alibaba.druid.sql.ast.expr.SQLIdentifierExpr;
import com.alibaba.druid.sql.ast.expr.SQLInListExpr;
import com.alibaba.druid.sql.ast.expr.SQLIntegerExpr;
import com.alibaba.druid.sql.ast.expr.SQLIntervalExpr;
import com.alibaba.druid.sql.ast.expr.SQLMethodInvokeExpr;
import com.alibaba.druid.sql.ast.expr.SQLNotExpr;
import com.alibaba.druid.sql.ast.expr.SQLNullExpr;
import com.alibaba.druid.sql.ast.expr.SQLNumberExpr;
import com.alibaba.druid.sql.ast.expr.SQLPropertyExpr;
import com.alibaba.druid.sql.ast.expr.SQLTimeExpr;
import com.alibaba.druid.sql.ast.expr.SQLTimestampExpr;
import com.alibaba.druid.sql.ast.expr.SQLUnaryExpr;
import com.alibaba.druid.sql.ast.statement.SQLCharacterDataType;
import com.alibaba.druid.sql.dialect.mysql.ast.expr.MySqlCharExpr;
import dev.sluice.rules.InvalidRule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies Druid's tree of a rule, and refuses every node that is not listed here. */
public final class RuleParser {
  private final MaskedText masked;
  private final Set<String> modes;
  private int depth;

  private RuleParser(MaskedText masked, Set<String> modes) {
    this.masked = masked;
    this.modes = modes;
  }

  /** Parses as a server with these SQL modes would. */
  public static Syntax parse(String text, Set<String> modes) {
    if (modes.contains("ORACLE")) {
      throw new InvalidRule(
          "The source's SQL mode ORACLE changes what expressions mean.",
          "Take ORACLE out of its global sql_mode.");
    }
    MaskedText masked = MaskedText.of(text, modes);
    return new RuleParser(masked, modes).read(DruidParser.parse(masked.sql()));
  }

  private Syntax read(@Nullable SQLExpr node) {
    if (node == null) {
      throw DruidParser.incomplete();
    }
    if (++depth > MaskedText.MAX_DEPTH) {
      throw MaskedText.tooDeep();
    }
    Syntax leaf = leaf(node);
    Syntax syntax = leaf != null ? leaf : branch(node);
    depth--;
    return syntax;
  }

  private @Nullable Syntax leaf(SQLExpr node) {
    if (node instanceof SQLIdentifierExpr name) {
      return name.getName().equalsIgnoreCase("CURRENT_DATE")
          ? call("CURDATE")
          : new Syntax.Name(name(name));
    } else if (node instanceof SQLNullExpr) {
      return new Syntax.Literal(Syntax.Form.NULL, "");
    } else if (node instanceof SQLBooleanExpr truth) {
      return new Syntax.Literal(Syntax.Form.TRUTH, truth.getBooleanValue() ? "1" : "0");
    } else if (node instanceof SQLIntegerExpr || node instanceof SQLNumberExpr) {
      return new Syntax.Literal(Syntax.Form.NUMBER, node.toString());
    } else if (node instanceof SQLCharExpr text && !(node instanceof MySqlCharExpr)) {
      return quoted(Syntax.Form.TEXT, text.getText());
    } else if (node instanceof SQLHexExpr hex) {
      return new Syntax.Literal(Syntax.Form.HEX, hex.getHex());
    } else if (node instanceof SQLBinaryExpr bits) {
      return new Syntax.Literal(Syntax.Form.BITS, bits.getText());
    } else if (node instanceof SQLDateExpr date) {
      return quoted(Syntax.Form.DATE, date.getLiteral());
    } else if (node instanceof SQLTimestampExpr moment && moment.getTimeZone() == null) {
      return quoted(Syntax.Form.TIMESTAMP, moment.getLiteral());
    } else if (node instanceof SQLTimeExpr time) {
      return quoted(Syntax.Form.TIME, time.getValue());
    } else if (node instanceof SQLCurrentTimeExpr now) {
      return switch (now.getType()) {
        case CURRENT_DATE -> call("CURDATE");
        // Without brackets, the servers read this word as a column's name.
        case CURDATE -> new Syntax.Name("curdate");
        default -> call(now.getType().name);
      };
    }
    return null;
  }

  private Syntax branch(SQLExpr node) {
    if (node instanceof SQLBinaryOpExpr binary) {
      return binary(binary);
    } else if (node instanceof SQLNotExpr not) {
      if (modes.contains("HIGH_NOT_PRECEDENCE")) {
        throw new InvalidRule(
            "The source's SQL mode HIGH_NOT_PRECEDENCE changes what NOT applies to.",
            "Write !(condition).");
      }
      return call("!", read(not.getExpr()));
    } else if (node instanceof SQLUnaryExpr unary) {
      return unary(unary);
    } else if (node instanceof SQLBetweenExpr between) {
      Syntax subject = operand(between.getTestExpr());
      Syntax low = operand(between.getBeginExpr());
      return negated(
          between.isNot(), call("x BETWEEN", subject, low, operand(between.getEndExpr())));
    } else if (node instanceof SQLInListExpr in) {
      List<Syntax> arguments = new ArrayList<>(List.of(operand(in.getExpr())));
      in.getTargetList().forEach(item -> arguments.add(read(item)));
      return negated(in.isNot(), new Syntax.Call("x IN", arguments));
    } else if (node instanceof SQLCaseExpr choice) {
      return choice(choice);
    } else if (node instanceof SQLCastExpr cast) {
      return cast(cast.getExpr(), cast.getDataType());
    } else if (node instanceof SQLExtractExpr extract) {
      return call("EXTRACT FROM", word(extract.getUnit().name()), read(extract.getValue()));
    } else if (node instanceof SQLAggregateExpr aggregate) {
      throw new InvalidRule(
          aggregate.getMethodName() + " reads many rows, and a rule sees one.",
          "Write a view: an entry with select.");
    } else if (node instanceof SQLMethodInvokeExpr function && function.getOwner() == null) {
      return function(function);
    } else if (node instanceof SQLPropertyExpr) {
      throw new InvalidRule(
          "A rule names columns without their table.", "Leave out the part before the dot.");
    }
    throw unsupported();
  }

  private Syntax unary(SQLUnaryExpr node) {
    Syntax operand = read(node.getExpr());
    return switch (node.getOperator()) {
      case Plus -> operand;
      case Negative ->
          operand instanceof Syntax.Literal number && number.form() == Syntax.Form.NUMBER
              ? new Syntax.Literal(Syntax.Form.NUMBER, ("-" + number.text()).replace("--", ""))
              : call("-x", operand);
      case Not -> call("!", operand);
      case Compl -> call("~", operand);
      case BINARY -> call("AS BINARY", operand);
      default -> throw unsupported();
    };
  }

  private Syntax binary(SQLBinaryOpExpr node) {
    String operator = DruidParser.operator(node);
    SQLExpr left = node.getLeft();
    SQLExpr right = node.getRight();
    boolean not = operator.contains("NOT");
    if (operator.equals("+") && left instanceof SQLIntervalExpr interval) {
      return shifted("+", right, interval);
    }
    if (Set.of("+", "-").contains(operator) && right instanceof SQLIntervalExpr interval) {
      return shifted(operator, left, interval);
    }
    return switch (operator) {
      case "AND", "OR" -> chain(node, "x " + operator);
      case "XOR" -> call("x XOR", read(left), read(right));
      case "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>" ->
          call(operator, operand(left), operand(right));
      case "DIV" -> call("x DIV", operand(left), operand(right));
      case "MOD" -> call("%", operand(left), operand(right));
      case "=", "<>", "<", "<=", ">", ">=", "<=>" ->
          call(operator, compared(left), compared(right));
      case "!=" -> call("<>", compared(left), compared(right));
      case "IS", "IS NOT" -> negated(not, call("IS " + truthWord(right), read(left)));
      case "LIKE", "NOT LIKE" -> negated(not, call("x LIKE", operand(left), pattern(right)));
      case "ESCAPE" -> escaped(left, right);
      case "REGEXP", "RLIKE", "NOT REGEXP", "NOT RLIKE" ->
          negated(not, call("x REGEXP", operand(left), operand(right)));
      case "COLLATE" -> collated(left, right);
      case "->" -> call("JSON_EXTRACT", read(left), read(right));
      case "->>" -> call("JSON_UNQUOTE", call("JSON_EXTRACT", read(left), read(right)));
      default -> throw unsupported();
    };
  }

  /** A run of AND or of OR is one level, however long it is. */
  private Syntax chain(SQLBinaryOpExpr node, String name) {
    List<Syntax> operands = new ArrayList<>();
    Deque<SQLExpr> pending = new ArrayDeque<>(List.of(node));
    while (!pending.isEmpty()) {
      SQLExpr next = pending.pop();
      if (next instanceof SQLBinaryOpExpr link && link.getOperator() == node.getOperator()) {
        if (link.getRight() == null) {
          throw DruidParser.incomplete();
        }
        pending.push(link.getRight());
        pending.push(link.getLeft());
      } else {
        operands.add(read(next));
      }
    }
    return new Syntax.Call(name, operands);
  }

  private Syntax operand(SQLExpr node) {
    Precedence.checkOperand(node);
    return read(node);
  }

  private Syntax compared(SQLExpr node) {
    Precedence.checkCompared(node);
    return read(node);
  }

  private Syntax pattern(SQLExpr node) {
    Precedence.checkPattern(node);
    return read(node);
  }

  private Syntax escaped(SQLExpr left, SQLExpr escape) {
    if (!(left instanceof SQLBinaryOpExpr like) || !like.getOperator().name.endsWith("LIKE")) {
      throw unsupported();
    }
    return negated(
        like.getOperator() == SQLBinaryOperator.NotLike,
        call("x LIKE", operand(like.getLeft()), pattern(like.getRight()), read(escape)));
  }

  private Syntax collated(SQLExpr text, SQLExpr collation) {
    if (collation instanceof SQLIdentifierExpr name) {
      return call("x COLLATE", read(text), word(name(name)));
    }
    if (collation instanceof SQLCharExpr) {
      return call("x COLLATE", read(text), read(collation));
    }
    throw unsupported();
  }

  private static String truthWord(SQLExpr node) {
    String word = String.valueOf(node).toUpperCase(Locale.ROOT);
    return switch (word) {
      case "NULL", "UNKNOWN" -> "NULL";
      case "TRUE", "FALSE" -> word;
      default ->
          throw new InvalidRule(
              "IS takes only NULL, TRUE, FALSE or UNKNOWN.", "Compare with = or <=>.");
    };
  }

  private Syntax choice(SQLCaseExpr node) {
    List<Syntax> arguments = new ArrayList<>();
    if (node.getValueExpr() != null) {
      arguments.add(read(node.getValueExpr()));
    }
    for (SQLCaseExpr.Item item : node.getItems()) {
      arguments.add(read(item.getConditionExpr()));
      arguments.add(read(item.getValueExpr()));
    }
    arguments.add(read(node.getElseExpr() == null ? new SQLNullExpr() : node.getElseExpr()));
    return new Syntax.Call(node.getValueExpr() == null ? "CASE WHEN" : "CASE x", arguments);
  }

  private Syntax cast(SQLExpr value, SQLDataType type) {
    List<Syntax> arguments = new ArrayList<>(List.of(read(value)));
    type.getArguments().forEach(argument -> arguments.add(read(argument)));
    if (type instanceof SQLCharacterDataType text
        && (text.getCharSetName() != null || text.getCollate() != null || text.isHasBinary())) {
      throw new InvalidRule(
          "CAST to a character set or collation is not supported.",
          "Write CONVERT(x USING utf8mb4), and add COLLATE after it.");
    }
    String name = type.getName().toUpperCase(Locale.ROOT).replaceFirst(" INT(EGER)?$", "");
    return new Syntax.Call("AS " + name, arguments);
  }

  private Syntax function(SQLMethodInvokeExpr node) {
    String name = node.getMethodName().toUpperCase(Locale.ROOT);
    List<SQLExpr> given = node.getArguments();
    SQLExpr last = given.isEmpty() ? null : given.get(given.size() - 1);
    if (name.startsWith("`")) {
      throw new InvalidRule(
          "There is no function " + masked.unmask(name) + ".", "Call a built-in function.");
    }
    if (name.equals("CONVERT") && given.size() == 2 && last instanceof SQLDataTypeRefExpr type) {
      return cast(given.get(0), type.getDataType());
    }
    if (name.equals("CONVERT") && given.size() == 1 && node.getUsing() != null) {
      return call("CONVERT USING", read(last), word(node.getUsing().toString()));
    }
    if (name.matches("DATE_ADD|DATE_SUB|ADDDATE|SUBDATE")
        && given.size() == 2
        && last instanceof SQLIntervalExpr interval) {
      return shifted(name.contains("ADD") ? "+" : "-", given.get(0), interval);
    }
    List<Syntax> arguments = new ArrayList<>();
    for (SQLExpr argument : given) {
      boolean unit = arguments.isEmpty() && name.matches("TIMESTAMP(DIFF|ADD)");
      arguments.add(unit ? word(argument.toString()) : read(argument));
    }
    if (name.equals("TRIM") && node.getFrom() != null) {
      arguments.add(0, read(node.getFrom()));
      String side = Objects.requireNonNullElse(node.getTrimOption(), "BOTH");
      return new Syntax.Call("TRIM " + side.toUpperCase(Locale.ROOT), arguments);
    }
    if (name.matches("SUBSTR(ING)?|MID") && node.getFrom() != null) {
      Stream.of(node.getFrom(), node.getFor())
          .filter(Objects::nonNull)
          .forEach(argument -> arguments.add(read(argument)));
    } else if (node.getFrom() != null
        || node.getFor() != null
        || node.getUsing() != null
        || node.getTrimOption() != null) {
      throw unsupported();
    }
    return new Syntax.Call(name.equals("CURRENT_DATE") ? "CURDATE" : name, arguments);
  }

  private Syntax shifted(String sign, SQLExpr date, SQLIntervalExpr interval) {
    if (interval.getUnit() == null) {
      throw new InvalidRule("INTERVAL needs a unit.", "Write it as in INTERVAL 1 DAY.");
    }
    Syntax unit = word(interval.getUnit().name());
    return call(sign + " INTERVAL", read(date), read(interval.getValue()), unit);
  }

  private String name(SQLIdentifierExpr node) {
    return node.getName().startsWith("`") ? masked.unmask(node.getName()) : node.getName();
  }

  private Syntax quoted(Syntax.Form form, @Nullable String mask) {
    if (mask == null || !mask.matches("\\d{1,5}") || !masked.sql().contains("'" + mask + "'")) {
      throw unsupported();
    }
    return new Syntax.Literal(form, masked.unmask(mask));
  }

  private static Syntax word(String word) {
    return new Syntax.Literal(Syntax.Form.TEXT, word);
  }

  private static Syntax negated(boolean not, Syntax condition) {
    return not ? call("!", condition) : condition;
  }

  private static Syntax call(String name, Syntax... arguments) {
    return new Syntax.Call(name, List.of(arguments));
  }

  private static InvalidRule unsupported() {
    return new InvalidRule(
        "The rule uses SQL syntax that rules do not have.",
        "Use the operators and functions listed in docs/rules.md.");
  }
}
