package dev.sluice.bridge.sequence;

import dev.sluice.binlog.RowImages;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows a parent's row event into a child, whose changes the binlog does not show. The children
 * of a direct parent are found by its old key. A cascade through other tables needs a look at every
 * value of the child's foreign key. Whatever else may have happened is a doubt about all rows.
 *
 * @param showable whether these columns of the parent may be stored, since no entry hides them
 */
record Cascades(
    TableTrack table, Footing footing, Parent parent, Predicate<List<String>> showable) {
  void follow(RowImages rows) {
    TableSchema schema = parent.schema();
    List<ForeignKey> keys = parent.keys();
    // A system-versioned table logs a delete as an update.
    boolean followed =
        (schema == null || schema.versioned() || keys == null)
            ? !mayCascade(rows.kind())
            : keys.stream().allMatch(key -> follow(key, schema, rows));
    if (!followed) {
      table.doubtRows("a change to " + parent.table() + " may have cascaded into it");
    }
  }

  private boolean mayCascade(RowImages.Kind kind) {
    return kind != RowImages.Kind.INSERT && (kind == RowImages.Kind.UPDATE || parent.onDelete());
  }

  /** Returns false if the rows that it changed cannot be told. */
  private boolean follow(ForeignKey key, TableSchema schema, RowImages rows) {
    ForeignKeys all = new ForeignKeys(footing.plan());
    boolean deletes = rows.kind() == RowImages.Kind.DELETE;
    boolean acts =
        rows.kind() != RowImages.Kind.INSERT
            && (deletes ? key.onDelete() : key.onUpdate()) != ForeignKey.Action.NONE;
    // A new parent row may take the value of one that a cascade deleted, and so hide its orphans.
    boolean hidesOrphans = !deletes && all.isOwn(key) && table.doubts().hasOrphans();
    if (!acts && !hidesOrphans) {
      return true;
    }
    ForeignKeys.Link link =
        all.isOwn(key) && showable.test(key.referenced())
            ? all.link(parent, key).orElse(null)
            : null;
    AtomicBoolean changed = new AtomicBoolean();
    boolean read =
        footing.read(
            parent.table(),
            schema,
            key.referenced(),
            rows,
            false,
            (before, after) -> {
              if (!Objects.equals(before, after)) {
                changed.set(true);
                if (link != null) {
                  defer(link, acts ? before : null, after, deletes, hidesOrphans);
                }
              }
            });
    if (!read || (changed.get() && all.isOwn(key) && link == null)) {
      return false;
    }
    ForeignKeys.Reach reach =
        changed.get() && acts ? all.beyond(key, deletes) : ForeignKeys.Reach.NOTHING;
    if (reach == ForeignKeys.Reach.ORPHANS && !rows.hintsOnly()) {
      table.doubtOrphans();
      return true;
    }
    return reach == ForeignKeys.Reach.NOTHING;
  }

  private void defer(
      ForeignKeys.Link link,
      @Nullable Key before,
      @Nullable Key after,
      boolean deletes,
      boolean hidesOrphans) {
    Lookup inTarget = new Lookup(Lookup.Side.TARGET, link.columns());
    Lookup inSource = new Lookup(Lookup.Side.SOURCE, link.columns());
    if (before != null && isWhole(before)) {
      footing.defer(inTarget, before);
      if (after != null && link.key().onUpdate() == ForeignKey.Action.CASCADE) {
        footing.defer(inSource, after);
      }
    }
    if (after != null && isWhole(after) && hidesOrphans) {
      footing.defer(inTarget, after);
    }
    if (before != null && link.mayBringRows(footing.plan(), deletes)) {
      footing.defer(inSource, link.nulls());
    }
  }

  /** A value with a NULL in it has no children. */
  private static boolean isWhole(Key value) {
    return !Arrays.asList(value.values()).contains(null);
  }
}
