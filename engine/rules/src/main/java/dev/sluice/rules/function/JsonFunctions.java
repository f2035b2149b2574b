package dev.sluice.rules.function;

import static java.util.Objects.requireNonNull;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.json.Json;
import dev.sluice.rules.json.JsonPath;
import dev.sluice.rules.json.JsonReader;
import dev.sluice.rules.json.NormalForm;
import dev.sluice.rules.server.CharacterSet;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Collation;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.text.Characters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON extraction. MySQL has a JSON type; in MariaDB documents and results are text. */
final class JsonFunctions {
  private static final int VALUE_LENGTH = 512;

  private final Server server;
  private final Coercions to;

  JsonFunctions(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.binary(
        "JSON_EXTRACT",
        (json, path) ->
            server.mariaDb() ? extractText(json, path(path)) : extractJson(json, path(path)));
    table.binary(
        "JSON_VALUE",
        (json, path) ->
            server.mariaDb()
                ? valueAsWritten(json, path(path))
                : valueNormalised(json, path(path)));
    table.unary("JSON_UNQUOTE", this::unquote);
    table.unary("JSON_VALID", this::valid);
  }

  private JsonPath path(Term path) {
    return new JsonPath(path.required(String.class, "A JSON path"), server.mariaDb());
  }

  private Term document(Term term) {
    if (term.kind() != Kind.JSON
        && (term.kind() != Kind.TEXT || term.type().collation().binary())) {
      throw new InvalidRule(
          "A JSON function is given neither JSON nor text.", "Write CAST(x AS CHAR).");
    }
    return to.string(term.readAs(Use.DOCUMENT));
  }

  private Term extractText(Term json, JsonPath path) {
    Term text = document(json);
    Term found =
        text.map(
            Type.of(Kind.OPAQUE, 0),
            (String value) -> {
              JsonReader.Document document = JsonReader.read(value, true);
              List<Json> values = document.valid() ? path.find(document.root()) : List.of();
              return values.isEmpty() ? null : values.get(0);
            });
    Type type = text.type().withLength(2 * text.type().length());
    return found
        .map(type, Json::print)
        .reading(Use.NUMBER, () -> text.map(type, (String value) -> numberAt(path, value)))
        .reading(Use.COMPARED, () -> found.map(type, JsonFunctions::content));
  }

  /** When it wants a number, MariaDB ignores any fault in the document after the value. */
  private static @Nullable String numberAt(JsonPath path, String text) {
    JsonReader.Document document = JsonReader.read(text, true);
    List<Json> values = path.find(document.root());
    if (values.isEmpty()) {
      return null;
    }
    return values.get(0) instanceof Json.Scalar scalar
        ? (scalar.written().equals("true") ? "1" : scalar.text())
        : "0";
  }

  private static String content(Json value) {
    return value instanceof Json.Scalar scalar ? scalar.text() : value.print();
  }

  private Term extractJson(Term json, JsonPath path) {
    boolean normal = json.kind() == Kind.JSON;
    return document(json)
        .map(
            Type.JSON,
            (String value) -> {
              List<Json> values = path.find(validRoot(value));
              return values.isEmpty()
                  ? null
                  : (normal ? values.get(0) : NormalForm.of(values.get(0))).print();
            });
  }

  private static Json validRoot(String text) {
    JsonReader.Document document = JsonReader.read(text, false);
    if (!document.valid()) {
      throw new RuleFailure("A value is not valid JSON; test it with JSON_VALID first.");
    }
    return requireNonNull(document.root());
  }

  private Term valueAsWritten(Term json, JsonPath path) {
    Term text = document(json);
    CharacterSet charset = server.characterSet(text.type().collation().charset());
    return text.map(
        text.type(),
        (String value) -> {
          for (Json found : path.find(JsonReader.read(value, true).root())) {
            if (found instanceof Json.Scalar scalar) {
              return switch (scalar.written()) {
                case "true" -> "1";
                case "false" -> "0";
                case "null" -> null;
                default -> charset.checked(scalar.text());
              };
            }
          }
          return null;
        });
  }

  private Term valueNormalised(Term json, JsonPath path) {
    boolean normal = json.kind() == Kind.JSON;
    return document(json)
        .map(
            Type.text(
                VALUE_LENGTH, new Collation("utf8mb4_0900_bin", Collation.Claim.CONSTANT, false)),
            (String value) -> {
              JsonReader.Document document = JsonReader.read(value, false);
              List<Json> values = document.valid() ? path.find(document.root()) : List.of();
              if (values.isEmpty() || values.get(0).equals(new Json.Scalar("null"))) {
                return null;
              }
              String content = content(normal ? values.get(0) : NormalForm.of(values.get(0)));
              return Characters.count(content) > VALUE_LENGTH ? null : content;
            });
  }

  private Term unquote(Term json) {
    Term text = document(json);
    Type type =
        Type.text(
            text.type().length(), new Collation("utf8mb4_bin", Collation.Claim.CONSTANT, false));
    if (server.mariaDb()) {
      return text.map(
          type,
          (String value) ->
              JsonReader.read(value, true).root() instanceof Json.Scalar scalar && scalar.isString()
                  ? scalar.text()
                  : value);
    }
    return text.map(
        type,
        (String value) ->
            value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")
                ? content(validRoot(value))
                : value);
  }

  private Term valid(Term json) {
    boolean mariaDb = server.mariaDb();
    return document(json)
        .map(Type.BOOLEAN, (String value) -> Term.truth(JsonReader.read(value, mariaDb).valid()));
  }
}
