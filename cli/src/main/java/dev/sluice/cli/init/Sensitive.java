package dev.sluice.cli.init;

import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The columns of some tables whose names suggest a secret or a way to reach a person.
 *
 * @param omit those that look like passwords and tokens
 * @param mask those that look like e-mail addresses and phone numbers
 * @param unfit the tables that have one in their key, which cannot be hidden; their columns are not
 *     listed
 */
record Sensitive(List<String> omit, Map<String, Mask> mask, List<TableName> unfit) {
  private static final Pattern SECRET =
      Pattern.compile(
          "passw(or)?d|secret|token|(api|access|private|auth)_?key|密码|(^|_)(pass|pwd|salt|cvv|otp)(_|$)");
  private static final Pattern EMAIL = Pattern.compile("e_?mail|邮箱|(^|_)mail$");
  private static final Pattern PHONE =
      Pattern.compile("phone|mobile|电话|手机|(^|_)(tel|fax|cell|msisdn)(_|\\d|$)");

  static Sensitive in(List<TableSchema> tables) {
    Set<String> omit = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, Mask> mask = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : tables.stream().flatMap(table -> table.columns().stream()).toList()) {
      String name = column.name().replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
      boolean text = Set.of(Family.TEXT, Family.BYTES).contains(column.type().family());
      if (text && SECRET.matcher(name).find()) {
        omit.add(column.name());
      } else if (text && EMAIL.matcher(name).find()) {
        mask.put(column.name(), Mask.EMAIL);
      } else if ((text || (column.type().sql() == SqlType.BIGINT && !name.endsWith("id")))
          && PHONE.matcher(name).find()) {
        mask.put(column.name(), Mask.DIGITS);
      }
    }
    List<TableName> unfit =
        tables.stream()
            .filter(
                table ->
                    table.keys().stream()
                        .limit(1)
                        .flatMap(key -> key.columns().stream())
                        .anyMatch(name -> omit.contains(name) || mask.containsKey(name)))
            .map(TableSchema::name)
            .toList();
    if (unfit.isEmpty()) {
      return new Sensitive(List.copyOf(omit), mask, unfit);
    }
    Sensitive rest = in(tables.stream().filter(table -> !unfit.contains(table.name())).toList());
    return new Sensitive(rest.omit, rest.mask, unfit);
  }
}
