package dev.sluice.web.api;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableApi;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Finds the table that a path names, as {@code {table}} or as its API {@code {name}}. */
public record Tables(Supplier<Pipeline> lineup) {

  public TableEntry of(Context context) {
    String name = context.pathParamMap().get("name");
    return name != null ? byApiName(name) : byTableName(context.pathParam("table"));
  }

  private TableEntry byTableName(String name) {
    List<TableEntry> meant;
    try {
      meant = lineup.get().entries(name);
    } catch (Refusal e) {
      throw ApiError.of(HttpStatus.NOT_FOUND, e);
    }
    return meant.stream()
        .filter(entry -> meant.size() == 1 || entry.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                ApiError.badRequest(
                    name + " could mean several tables.",
                    "Name one of " + meant.stream().map(TableEntry::name).toList() + "."));
  }

  private TableEntry byApiName(String name) {
    for (TableEntry entry : lineup.get().tables()) {
      if (entry.api() != null && entry.api().name().equalsIgnoreCase(name)) {
        return entry;
      }
    }
    List<String> names =
        lineup.get().tables().stream()
            .map(TableEntry::api)
            .filter(Objects::nonNull)
            .map(TableApi::name)
            .toList();
    throw new ApiError(
        HttpStatus.NOT_FOUND,
        "No table has the API name " + name + ".",
        names.isEmpty()
            ? "Give one with `api:` in its entry of the pipeline file."
            : Spelling.hint(name, names));
  }
}
