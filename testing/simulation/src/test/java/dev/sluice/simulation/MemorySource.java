package dev.sluice.simulation;

import com.google.common.collect.Lists;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.RowImages;
import dev.sluice.bridge.sequence.Source;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.KeyedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A source and its binlog. As on a real server, a transaction is in the binlog before a read sees
 * it.
 */
final class MemorySource implements Source {
  /** Every hidden value is this and more, and no other value comes near. */
  static final long SECRET = 777_000;

  private static final int KEYS = 8;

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

  private final Random dice;
  private final Runnable meanwhile;
  private final List<BinlogEvent> binlog = new ArrayList<>();

  /** The table after each transaction, by the offset of its first event. */
  private final NavigableMap<Long, MemoryTable> history = new TreeMap<>();

  private long visible;
  private boolean held;
  private int serial;

  /** The columns that hold hidden values. */
  private final Set<String> secrets = new HashSet<>(Set.of("ssn"));

  MemorySource(Random dice, Runnable meanwhile) {
    this.dice = dice;
    this.meanwhile = meanwhile;
    history.put(0L, new MemoryTable(List.of("id", "age", "note", "ssn"), new TreeMap<>()));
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
    boolean asStatement = dice.nextInt(40) == 0;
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
    commit(start, new MemoryTable(latest().columns(), rows));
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
    List<String> was = latest().columns();
    List<String> sources = new ArrayList<>(was);
    Map<String, String> renames = new TreeMap<>();
    List<String> lost = new ArrayList<>();
    // The key and the rule's column stay, so the table never has to stop.
    String one = was.get(2 + dice.nextInt(was.size() - 2));
    String other = was.get(2 + dice.nextInt(was.size() - 2));
    String fresh = "c" + ++serial;
    switch (dice.nextInt(5)) {
      case 0 -> sources.add(2, one);
      case 1 -> Collections.swap(sources, was.indexOf(one), was.indexOf(other));
      case 2 -> renames.put(one, fresh);
      case 3 -> {
        renames.put(one, other);
        renames.put(other, one);
      }
      default -> {
        if (was.size() > 3) {
          sources.remove(one);
          lost.add(one);
        }
      }
    }
    List<String> names =
        new ArrayList<>(Lists.transform(sources, name -> renames.getOrDefault(name, name)));
    if (sources.size() > was.size()) {
      names.set(2, fresh);
    }
    List<String> hiding =
        IntStream.range(0, names.size())
            .filter(i -> secrets.contains(sources.get(i)))
            .mapToObj(names::get)
            .toList();
    secrets.clear();
    secrets.addAll(hiding);
    lost.addAll(renames.keySet());
    long start = binlog.size() + 1L;
    binlog.add(
        new BinlogEvent.ColumnsInDoubt(
            MemoryTable.NAME, new Renames(renames, lost, List.of(), false), next()));
    commit(start, new MemoryTable(List.copyOf(names), latest().select(sources)));
    // DDL waits for every earlier transaction.
    visible = start;
  }

  @Override
  public KeyedRows rows(Plan plan) {
    return new MemoryRows(
        () -> history.get(visible).select(Column.names(plan.carried())), meanwhile);
  }

  @Override
  public BinlogPosition scan(Plan plan, Consumer<Object[]> visitor) {
    throw new AssertionError("The table has a key");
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
