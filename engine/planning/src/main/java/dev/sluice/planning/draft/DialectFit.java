package dev.sluice.planning.draft;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.database.Dialect;
import dev.sluice.database.TargetColumns;
import dev.sluice.rules.compile.RuleCompiler;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Fits a draft to the kind of database that its target is in. */
public record DialectFit(Dialect dialect, RuleCompiler compiler) {
  /** A sink's mirror keeps the letter case of its columns' names, which the sink is told. */
  public Draft fit(Draft draft, TableEntry entry) {
    TargetColumns columns = dialect.columns();
    List<Draft.Product> products =
        entry.sink() != null
            ? draft.products()
            : draft.products().stream()
                .map(product -> named(product, columns.name(product.column().name())))
                .toList();
    columns
        .convertedCharsets(products.stream().map(product -> product.column().type()).toList())
        .forEach(compiler::learnCharacterSet);
    Map<String, String> facts = new TreeMap<>(draft.facts());
    facts.putAll(compiler.facts());
    // Plans for MySQL are as they were before there was a choice.
    if (dialect.kind() != Account.Kind.MYSQL) {
      facts.put(Plan.TARGET_KIND, dialect.id());
    }
    return new Draft(
        draft.source(),
        draft.keySize(),
        draft.keyIndex(),
        draft.carried(),
        products,
        draft.shard(),
        draft.parents(),
        facts);
  }

  private static Draft.Product named(Draft.Product product, String name) {
    Column column = product.column();
    return new Draft.Product(
        new Column(name, column.type(), column.nullable(), column.fill()),
        product.origin(),
        product.source(),
        product.mask());
  }
}
