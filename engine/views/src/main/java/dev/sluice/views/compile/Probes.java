package dev.sluice.views.compile;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sluice.views.bind.Equality;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.bind.Relation;
import dev.sluice.views.bind.Source;
import dev.sluice.views.dialect.ViewValues;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the queries that find which table lacks the row that a key of a join needs. */
final class Probes {
  private Probes() {}

  /** None unless the target's key is the shown key of one input. */
  static List<String> of(Workspace space, List<Branch> branches, Relation target) {
    Links links = branches.get(0).links();
    Source anchor = links.anchors().get(0);
    if (branches.size() > 1
        || links.anchors().size() > 1
        || !space.isInput(anchor.relation())
        || target.key().stream().anyMatch(Field::hidden)) {
      return List.of();
    }
    ViewValues texts = space.dialect().values();
    String wanted =
        Program.hasKey(
            anchor.alias(), Lists.transform(anchor.relation().key(), space.dialect()::name));
    StringBuilder from = new StringBuilder(" FROM " + Printer.MARKED.table(anchor));
    List<String> probes = new ArrayList<>();
    probes.add(
        "SELECT "
            + texts.literal(anchor.relation().label() + " has no such row.")
            + " FROM (SELECT 1) one WHERE NOT EXISTS (SELECT 1"
            + from
            + " WHERE "
            + wanted
            + ")");
    links
        .joinOrder(anchor)
        .forEach(
            (source, equalities) -> {
              String on = Equality.sql(equalities);
              Map<Field, String> values = new LinkedHashMap<>();
              equalities.forEach(each -> values.put(each.own().field(), each.other().sql()));
              probes.add(
                  "SELECT CONCAT(%s, %s, '.')%s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s WHERE %s) LIMIT 1"
                      .formatted(
                          texts.literal(source.relation().label() + " has no row with "),
                          texts.shown(
                              List.copyOf(values.keySet()),
                              field -> requireNonNull(values.get(field))),
                          from,
                          wanted,
                          Printer.MARKED.table(source),
                          on));
              from.append(" JOIN " + Printer.MARKED.table(source) + " ON " + on);
            });
    return probes;
  }
}
