package dev.sluice.rules.function;

import static java.util.stream.Collectors.joining;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.json.JsonReader;
import dev.sluice.rules.json.JsonStrings;
import dev.sluice.rules.json.NormalForm;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Part;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * JSON_OBJECT. MariaDB gives text with every member in the order written. MySQL gives JSON with the
 * keys sorted, and keeps the last value of a repeated key.
 */
final class JsonObjects {
  /** MariaDB quotes numbers or garbles brackets in some other character sets. */
  private static final Set<String> PLAIN_CHARSETS =
      Set.of("utf8mb4", "utf8mb3", "utf8", "latin1", "ascii", "gbk");

  /** The characters in the escape of a control character. */
  private static final int LONGEST_ESCAPE = 6;

  private final Server server;
  private final Coercions to;
  private final JsonValues values;

  JsonObjects(Server server) {
    this.server = server;
    this.to = new Coercions(server);
    this.values = new JsonValues(server);
  }

  void addTo(FunctionTable table) {
    table.addOnParts("JSON_OBJECT", 0, FunctionTable.MANY, this::object);
  }

  private Term object(List<Part> arguments) {
    if (arguments.size() % 2 != 0) {
      throw new InvalidRule(
          "JSON_OBJECT is given a key without a value.", "Give it keys and values in pairs.");
    }
    boolean mariaDb = server.mariaDb();
    if (arguments.isEmpty()) {
      return Term.constant(mariaDb ? to.generated(2) : Type.JSON, "{}");
    }
    checkKeys(everyOther(arguments, 0).stream().map(Part::term).toList());
    List<JsonValues.Form> forms = everyOther(arguments, 1).stream().map(values::form).toList();
    List<Term> texts = texts(arguments);
    Type text = mariaDb ? texts.get(0).type().withLength(length(texts)) : jsonAsText();
    PacketLimit limit = new PacketLimit(text, server);
    Evaluator[] codes = Term.codes(texts);
    boolean nests = forms.contains(JsonValues.Form.NESTED);
    Term object =
        Term.computed(
            mariaDb ? text : Type.JSON,
            texts,
            row -> {
              List<Map.Entry<String, String>> members = members(codes, forms, mariaDb, limit, row);
              return limit.checked(mariaDb ? print(members, true) : normal(members, nests));
            });
    return text.collation().unicode()
        ? object
        : object.refusing(
            Use.DOCUMENT,
            "MariaDB may misread a JSON_OBJECT that is not in Unicode.",
            "Write CONVERT(x USING utf8mb4) for its columns.");
  }

  private void checkKeys(List<Term> keys) {
    if (keys.stream().anyMatch(key -> key.kind() != Kind.TEXT)) {
      throw new InvalidRule("A key of JSON_OBJECT is not text.", "Write CAST(x AS CHAR).");
    }
    long distinct = keys.stream().map(Term::value).filter(Objects::nonNull).distinct().count();
    if (distinct < keys.size() && !server.mariaDb() && server.isMySql57()) {
      throw new InvalidRule(
          "MySQL 5.7 treats a repeated key of JSON_OBJECT differently from later releases.",
          "Use constant keys that all differ.");
    }
  }

  /** The arguments as text, which on MariaDB is all in the result's collation. */
  private List<Term> texts(List<Part> arguments) {
    List<Term> texts = arguments.stream().map(argument -> values.text(argument.term())).toList();
    for (int i = 0; i < texts.size(); i++) {
      if (arguments.get(i).term().kind() != Kind.NULL && texts.get(i).type().collation().binary()) {
        throw new InvalidRule(
            "JSON_OBJECT is given bytes.", "Write HEX(x), or CONVERT(x USING utf8mb4).");
      }
    }
    if (!server.mariaDb()) {
      return texts;
    }
    List<Term> common = to.texts(texts);
    String charset = common.get(0).type().collation().charset();
    if (!PLAIN_CHARSETS.contains(charset)) {
      throw new InvalidRule(
          "JSON_OBJECT would give text in " + charset + ".", "Write CONVERT(x USING utf8mb4).");
    }
    return common;
  }

  private Type jsonAsText() {
    return to.text(Term.constant(Type.JSON, null)).type();
  }

  /** Beside its own text, an argument takes two quotes and two separators, or a word and two. */
  private static long length(List<Term> texts) {
    return texts.stream()
        .mapToLong(text -> Math.max(1, text.type().length()) * LONGEST_ESCAPE + 4)
        .sum();
  }

  /** Each key's text, with its value as JSON. */
  private static List<Map.Entry<String, String>> members(
      Evaluator[] codes,
      List<JsonValues.Form> forms,
      boolean mariaDb,
      PacketLimit limit,
      @Nullable Object[] row) {
    List<Map.Entry<String, String>> members = new ArrayList<>();
    long length = 0;
    for (int i = 0; i < forms.size(); i++) {
      Object given = codes[2 * i].of(row);
      if (given == null && !mariaDb) {
        throw new RuleFailure("A key of JSON_OBJECT is NULL.");
      }
      String key = given == null ? "" : (String) given;
      String value =
          codes[2 * i + 1].of(row) instanceof String text
              ? JsonValues.written(text, forms.get(i), mariaDb)
              : "null";
      length += key.length() + (long) value.length();
      limit.allow(length);
      members.add(Map.entry(key, value));
    }
    return members;
  }

  private static String normal(List<Map.Entry<String, String>> members, boolean nests) {
    SortedMap<String, String> sorted = new TreeMap<>(NormalForm.KEY_ORDER);
    members.forEach(member -> sorted.put(member.getKey(), member.getValue()));
    String object = print(sorted.entrySet(), false);
    if (nests) {
      // Fails where the object is deeper than MySQL allows.
      JsonReader.read(object, false);
    }
    return object;
  }

  private static String print(Collection<Map.Entry<String, String>> members, boolean mariaDb) {
    return members.stream()
        .map(member -> JsonStrings.quote(member.getKey(), mariaDb) + ": " + member.getValue())
        .collect(joining(", ", "{", "}"));
  }

  private static List<Part> everyOther(List<Part> parts, int first) {
    return IntStream.range(0, parts.size() / 2).mapToObj(i -> parts.get(2 * i + first)).toList();
  }
}
