package dev.sluice.cli.init;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.file.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * The pipeline file for an outline. A single table's rules are comments that work once they are
 * uncommented.
 */
final class PipelineText {
  private static final String HEAD =
      """
      # Each target is kept equal to: SELECT <set> FROM <source> WHERE <keep>
      # docs/configuration.md has every key, and docs/rules.md every function.
      name: %s

      source:
        url: %s
        user: %s
        password: ${%s}

      target:
        url: %s
        user: %s
        password: ${%s}
      %smask-key: ${%s}  # the secret of every mask
      tables:
      """;

  private static final String DATABASE =
      """
        - from: %s
          to: %s
          # Each rule applies to the tables that have its columns. The lists below go by the columns'
          # names alone, so check them.
      """;
  private static final String TABLE =
      """
        - from: %s
          to: %s
      %s
          #
          # With no rules, every row is copied as it is. Uncomment and edit what you need.
      """;
  private static final String RULES =
      """
          # keep:  # named conditions; a row must meet them all
          #   filled: %s
          # set:  # columns to replace or add
          #   %s: %s
      """;

  /** Text that needs no quotes. Sluice reads every value as text, so {@code null} needs none. */
  private static final Pattern PLAIN =
      Pattern.compile("[\\p{L}\\p{N}_](?:[\\p{L}\\p{N}_./()`-]|:(?=[/\\w]))*");

  private PipelineText() {}

  static String of(Outline outline) {
    return HEAD.formatted(
            scalar(outline.name()),
            setting(outline.reader().url()),
            setting(outline.reader().user()),
            Outline.READER_VARIABLE,
            setting(outline.writer().url()),
            setting(outline.writer().user()),
            Outline.WRITER_VARIABLE,
            outline.masks() ? "" : "# ",
            Outline.MASK_VARIABLE)
        + outline.tables().stream()
            .map(table -> table.source().name().database())
            .distinct()
            .map(database -> entries(outline, database))
            .collect(joining("\n"));
  }

  /** Refuses what {@code check} would refuse in the text, before the file is written. */
  static Pipeline read(String text) throws IOException {
    Path draft = Files.createTempFile("sluice-init", ".yml");
    try {
      return PipelineFile.readUnresolved(Files.writeString(draft, text)).orRefuse();
    } finally {
      Files.delete(draft);
    }
  }

  private static String entries(Outline outline, String database) {
    List<Outline.Table> tables =
        outline.tables().stream()
            .filter(table -> table.source().name().database().equals(database))
            .toList();
    if (!outline.whole().contains(database)) {
      return tables.stream().map(PipelineText::entry).collect(joining("\n"));
    }
    Sensitive found = Sensitive.in(outline.sourcesIn(database));
    String except =
        found.unfit().isEmpty()
            ? ""
            : "    except: "
                + list(Lists.transform(found.unfit(), TableName::table))
                + "  # their keys would have to be hidden\n";
    return DATABASE.formatted(
            name(new TableName(database, "*")),
            name(new TableName(tables.get(0).target().database(), "*")))
        + except
        + hiding(found, "")
        + "    # keep: {live: is_deleted = 0}  # named conditions; a row must meet them all\n";
  }

  /** The lines that hide some columns, each after a mark that may make it a comment. */
  private static String hiding(Sensitive found, String mark) {
    String masks =
        found.mask().entrySet().stream()
            .map(each -> scalar(each.getKey()) + ": " + each.getValue().word())
            .collect(joining(", "));
    return "    %somit: %s  # columns to leave out\n"
            .formatted(found.omit().isEmpty() ? "# " : mark, list(found.omit()))
        + (masks.isEmpty()
            ? ""
            : "    %smask: {%s}  # needs the mask-key above\n".formatted(mark, masks));
  }

  private static String list(List<String> names) {
    return names.stream().map(PipelineText::scalar).collect(joining(", ", "[", "]"));
  }

  private static String entry(Outline.Table table) {
    List<Column> columns = table.source().columns();
    List<String> key =
        table.source().keys().stream().findFirst().map(Index::columns).orElse(List.of());
    List<Column> others = columns.stream().filter(column -> !key.contains(column.name())).toList();
    Optional<String> text =
        others.stream()
            .filter(column -> column.type().family() == Family.TEXT)
            .map(Column::name)
            .findFirst();
    String listing =
        columns.stream()
            .map(
                column ->
                    "    #   %s  %s%s"
                        .formatted(
                            scalar(column.name()),
                            column.type().declaration().replaceFirst("(?s)\\('.*", ""),
                            key.contains(column.name()) ? ", key" : ""))
            .collect(joining("\n", "    # Its columns:\n", ""));
    return TABLE.formatted(name(table.source().name()), name(table.target()), listing)
        + text.map(PipelineText::textRules)
            .orElseGet(() -> RULES.formatted("TRUE", "origin", scalar("'import'")))
        + hiding(Sensitive.in(List.of(table.source())), "# ");
  }

  private static String textRules(String column) {
    String trimmed = "TRIM(" + TableName.quote(column) + ")";
    return RULES.formatted(
        scalar("CHAR_LENGTH(" + trimmed + ") > 0"), scalar(column), scalar(trimmed));
  }

  private static String name(TableName name) {
    String shown = name.toString();
    return scalar(TableName.parse(shown).equals(Optional.of(name)) ? shown : name.sql());
  }

  private static String setting(String text) {
    return scalar(Setting.literal(text).written());
  }

  /** Always one line, so that it can also stand in a comment. */
  private static String scalar(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    DumperOptions options = new DumperOptions();
    options.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setSplitLines(false);
    return new Yaml(options).dump(text).strip();
  }
}
