package dev.sluice.simulation;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.RowImages;
import dev.sluice.bridge.sequence.Source;
import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.KeyedRows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A source and its binlog. As on a real server, a transaction is in the binlog before a read sees
 * it.
 */
final class MemorySource implements Source {
  /** Every hidden value is this and more, and no other value comes near. */
  static final long SECRET = 777_000;

  private static final int KEYS = 8;
  private static final int PARENTS = 4;

  /** One row event. A minimal one has only the keys. */
  @SuppressWarnings("ArrayRecordComponent") // Events are never compared.
  private record Images(Object[] before, Object[] after, boolean minimal) implements RowImages {
    @Override
    public Kind kind() {
      return before == null ? Kind.INSERT : after == null ? Kind.DELETE : Kind.UPDATE;
    }

    @Override
    public boolean read(TableSchema schema, int[] wanted, Receiver receiver) {
      if ((before == null ? after : before).length != schema.columns().size()) {
        return false;
      }
      receiver.row(image(before, wanted), image(after, wanted));
      return true;
    }

    private Object[] image(Object[] row, int[] wanted) {
      Object[] image = row == null ? null : MemoryTable.pick(row, wanted);
      if (minimal && image != null) {
        Arrays.fill(image, 1, image.length, UNKNOWN);
      }
      return image;
    }
  }

  private final Habits habits;
  private final Random dice;
  private final Runnable meanwhile;
  private final List<BinlogEvent> binlog = new ArrayList<>();

  /** The table after each transaction, by the offset of its first event. */
  private final NavigableMap<Long, MemoryTable> history = new TreeMap<>();

  private long visible;
  private boolean held;
  private boolean locked;
  private int serial;

  /** The columns that hold hidden values. */
  private final Set<String> secrets = new HashSet<>(Set.of("ssn"));

  MemorySource(Habits habits, Random dice, Runnable meanwhile) {
    this.habits = habits;
    this.dice = dice;
    this.meanwhile = meanwhile;
    history.put(
        0L,
        new MemoryTable(
            List.of("id", "age", "parent", "note", "ssn"), new TreeMap<>(), new TreeMap<>(), 0));
  }

  MemoryTable latest() {
    return history.lastEntry().getValue();
  }

  BinlogPosition end() {
    return at(binlog.size());
  }

  /** Up to this many events, from an offset on. */
  List<BinlogEvent> events(long after, int most) {
    return List.copyOf(binlog.subList((int) after, (int) Math.min(binlog.size(), after + most)));
  }

  /**
   * Logs a transaction of inserts, updates, key changes and deletes. Some are logged as a
   * statement.
   */
  void write() {
    long start = binlog.size() + 1L;
    NavigableMap<Long, Object[]> rows = new TreeMap<>(latest().rows());
    boolean asStatement = !habits.gentle() && dice.nextInt(40) == 0;
    for (int changes = 1 + dice.nextInt(3); changes > 0; changes--) {
      long key = 1L + dice.nextInt(KEYS);
      Object[] before = rows.remove(key);
      long newKey = dice.nextInt(5) == 0 ? 1L + dice.nextInt(KEYS) : key;
      Object[] after =
          before != null && dice.nextInt(4) == 0
              ? null
              : row(rows.containsKey(newKey) ? key : newKey);
      if (after != null) {
        rows.put((Long) after[0], after);
      }
      if (!asStatement) {
        binlog.add(
            new BinlogEvent.Rows(
                MemoryTable.NAME, new Images(before, after, dice.nextInt(5) == 0), next()));
      }
    }
    if (asStatement) {
      binlog.add(new BinlogEvent.RowsInDoubt(MemoryTable.NAME, next()));
    }
    commit(
        start, new MemoryTable(latest().columns(), rows, latest().parents(), latest().created()));
  }

  /**
   * Inserts a parent, deletes it, changes its key or deletes its root. No event tells of the
   * cascade.
   */
  void writeParent() {
    long start = binlog.size() + 1L;
    NavigableMap<Long, Long> parents = new TreeMap<>(latest().parents());
    long key = 1L + dice.nextInt(PARENTS);
    long other = 1L + dice.nextInt(PARENTS);
    Long root = parents.remove(key);
    TableName table = MemoryTable.PARENT.name();
    Images images = new Images(new Object[] {key, root}, null, false);
    Long moved = null;
    if (root == null) {
      parents.put(key, other % 2);
      images = new Images(null, new Object[] {key, other % 2}, false);
    } else if (!latest().parents().containsKey(other)) {
      moved = other;
      parents.put(other, root);
      images = new Images(new Object[] {key, root}, new Object[] {other, root}, false);
    } else if (dice.nextBoolean()) {
      parents.values().removeIf(root::equals);
      table = MemoryTable.ROOT.name();
      images = new Images(new Object[] {root}, null, false);
    }
    NavigableMap<Long, Object[]> rows = new TreeMap<>();
    for (Object[] was : latest().rows().values()) {
      Object[] row = was.clone();
      boolean reached = row[2] != null && !parents.containsKey((Long) row[2]);
      row[2] = reached ? moved : row[2];
      if (!reached || moved != null || habits.onDelete() == ForeignKey.Action.SET_NULL) {
        rows.put((Long) row[0], row);
      }
    }
    binlog.add(new BinlogEvent.Rows(table, images, next()));
    commit(start, new MemoryTable(latest().columns(), rows, parents, latest().created()));
  }

  /** While it is locked, a read of the table fails. */
  void setLocked(boolean now) {
    locked = now;
  }

  boolean isLocked() {
    return locked;
  }

  /** What a read sees. */
  MemoryTable visible() {
    if (locked) {
      throw new DatabaseException(new SQLException("Lock wait timeout exceeded", "HY000", 1205));
    }
    return history.get(visible);
  }

  /** Lets the oldest transaction that is only in the binlog be seen. */
  void reveal() {
    visible = Objects.requireNonNullElse(history.higherKey(visible), visible);
  }

  /** Adds, drops, moves, renames or swaps columns, unless a read holds the table. */
  void alter() {
    if (held) {
      return;
    }
    Migration migration = Migration.of(latest().columns(), "c" + ++serial, habits.gentle(), dice);
    List<String> hiding =
        IntStream.range(0, migration.names().size())
            .filter(i -> secrets.contains(migration.sources().get(i)))
            .mapToObj(migration.names()::get)
            .toList();
    secrets.clear();
    secrets.addAll(hiding);
    long start = binlog.size() + 1L;
    binlog.add(
        new BinlogEvent.ColumnsInDoubt(
            MemoryTable.NAME, migration.renames(), next(), migration.harmless()));
    commit(start, migration.applyTo(latest()));
    // DDL waits for every earlier transaction.
    visible = start;
  }

  @Override
  public KeyedRows rows(Plan plan) {
    return new MemoryRows(() -> visible().select(Column.names(plan.carried())), meanwhile);
  }

  @Override
  public void awaitVisible(BinlogPosition at, String gtids, Set<String> xids) {
    visible = Math.max(visible, history.floorKey(at.offset()));
  }

  @Override
  public boolean hold(Plan plan) {
    held = true;
    return latest().schema().equals(plan.source());
  }

  @Override
  public void release() {
    held = false;
  }

  @Override
  public String gtids() {
    throw new AssertionError("It has no GTIDs");
  }

  private Object[] row(long key) {
    Object[] row =
        latest().columns().stream()
            .map(name -> (secrets.contains(name) ? SECRET : 0) + dice.nextInt(30))
            .toArray();
    row[0] = key;
    row[2] = latest().parents().ceilingKey(1L + dice.nextInt(PARENTS));
    return row;
  }

  private void commit(long start, MemoryTable table) {
    binlog.add(new BinlogEvent.Boundary(new ResumePoint(next(), "1-1"), 0));
    history.put(start, table);
  }

  private BinlogPosition next() {
    return at(binlog.size() + 1);
  }

  private static BinlogPosition at(long offset) {
    return new BinlogPosition("binlog.000001", offset);
  }
}
