package dev.sluice.hbase;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.value.Values;
import dev.sluice.database.Session;
import dev.sluice.store.Layout;
import dev.sluice.store.MirrorViews;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowCheck;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowStore;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.Written;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code to: hbase:TABLE}. An entry owns one column family there, and the same one in TABLE_counts.
 */
public final class HBaseStore implements RowStoreType {
  /** At three bytes a character, a key stays under HBase's limit of 32 KiB. */
  private static final int MOST_KEY_CHARACTERS = 10_000;

  @Override
  public String scheme() {
    return HBaseSettings.SCHEME;
  }

  @Override
  public String form() {
    return "hbase:TABLE";
  }

  @Override
  public List<String> fileKeys() {
    return List.of(scheme());
  }

  @Override
  public List<String> entryKeys() {
    return List.of("family", "cells", "counters");
  }

  @Override
  public SinkSettings settings(Written.Keys file) {
    return HBaseSettings.of(file);
  }

  @Override
  public String place(Sink sink) {
    return sink + " " + options(sink).family();
  }

  @Override
  public Optional<Problem> clash(Sink one, Sink other) {
    return Collections.disjoint(tables(one), tables(other))
        ? Optional.empty()
        : Optional.of(
            new Problem(
                0,
                "share an HBase table",
                "Give each a table of its own. TABLE_counts belongs to the entry that writes TABLE."));
  }

  @Override
  public List<String> cells(Sink sink) {
    return options(sink).cells();
  }

  @Override
  public RowCheck rowCheck(Layout layout) {
    int[] key = layout.keyPositions();
    return row ->
        IntStream.of(key).map(i -> Values.size(row[i])).sum() > MOST_KEY_CHARACTERS
            ? Optional.of(new Rejection("", "The key is too long for a row key of HBase."))
            : Optional.empty();
  }

  @Override
  public void require(Sink sink) {
    HBaseLibrary.INSTALLED.require(options(sink));
  }

  @Override
  public Optional<Problem> foreignRows(Sink sink, @Nullable Layout layout) {
    try (RowStore hbase = HBaseLibrary.INSTALLED.connect(options(sink))) {
      return tables(sink).stream()
          .filter(hbase::hasRows)
          .findFirst()
          .map(
              table ->
                  new Problem(
                      0,
                      "The HBase table %s already holds rows in the family %s."
                          .formatted(table, options(sink).family()),
                      "Choose another table or family, or set adopt: true to let Sluice overwrite and delete them."));
    }
  }

  @Override
  public RowFormat format(Layout layout) {
    return new HBaseFormat(layout);
  }

  @Override
  public RowStore connect(Layout layout) {
    return HBaseLibrary.INSTALLED.connect(options(layout.sink()));
  }

  @Override
  public MirrorViews derivedViews(Plan plan, Account target) {
    if (Counters.among(plan.storedColumns()).isEmpty()) {
      return RowStoreType.super.derivedViews(plan, target);
    }
    Session session = Session.open(target);
    return new MirrorViews(
        List.of(new CountView(session, plan.target().name(), Layout.of(plan))), session::close);
  }

  private static HBaseOptions options(Sink sink) {
    return sink.settings(HBaseOptions.class);
  }

  private static List<String> tables(Sink sink) {
    return List.of(sink.name(), CountView.tableOf(sink.name()));
  }
}
