package dev.sluice.file;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.TableApi;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@code api} and {@code insert-as} of each entry of one file. */
final class TableApis {
  static final List<String> INSERTER_KEYS = List.of("user", "password");
  private static final Set<String> RESERVED = Set.of("status", "tables");

  private final ServerSections servers;
  private final @Nullable Account source;
  private final Map<String, Integer> linesByName = new HashMap<>();

  TableApis(ServerSections servers, @Nullable Account source) {
    this.servers = servers;
    this.source = source;
  }

  Optional<TableApi> read(Section entry) {
    Optional<Value> insertAs = entry.optional("insert-as");
    Optional<Value> api =
        insertAs.isPresent() ? entry.required("api", "user") : entry.optional("api");
    Optional<Account> inserter = insertAs.flatMap(this::inserter);
    return api.flatMap(value -> value.text().flatMap(name -> name(value, name)))
        .map(name -> new TableApi(name, inserter.orElse(null)));
  }

  private Optional<String> name(Value value, String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (!name.matches("[A-Za-z0-9_-]{1,64}")) {
      return value.refuse(
          "api cannot be part of a URL.", "Use at most 64 of A to Z, a to z, digits, _ and -.");
    }
    if (RESERVED.contains(lower)) {
      return value.refuse("/api/" + lower + " is Sluice's own.", "Choose another name.");
    }
    Integer first = linesByName.putIfAbsent(lower, value.line());
    return first == null
        ? Optional.of(name)
        : value.refuse(
            "/api/" + name + " is already given on line " + first + ".",
            "Give each entry a name of its own.");
  }

  private Optional<Account> inserter(Value value) {
    Optional<Section> section = Section.of(value, "insert-as.", INSERTER_KEYS);
    Account reader = source;
    if (reader == null || section.isEmpty()) {
      return Optional.empty();
    }
    return servers
        .login(section.get(), Optional.of(reader.url()), value.line())
        .flatMap(
            account ->
                account.user().equals(reader.user())
                    ? value.refuse(
                        "insert-as names the source's account, which should only read.",
                        "Name an account of its own, with INSERT on this table.")
                    : Optional.of(account));
  }
}
