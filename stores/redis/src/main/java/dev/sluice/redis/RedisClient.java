package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static redis.clients.jedis.Protocol.Command.DEL;
import static redis.clients.jedis.Protocol.Command.EXEC;
import static redis.clients.jedis.Protocol.Command.GET;
import static redis.clients.jedis.Protocol.Command.HGETALL;
import static redis.clients.jedis.Protocol.Command.HSET;
import static redis.clients.jedis.Protocol.Command.INFO;
import static redis.clients.jedis.Protocol.Command.MSET;
import static redis.clients.jedis.Protocol.Command.MULTI;
import static redis.clients.jedis.Protocol.Command.SCAN;
import static redis.clients.jedis.Protocol.Command.SET;
import static redis.clients.jedis.Protocol.Command.WATCH;

import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Cells;
import dev.sluice.store.JsonCells;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/**
 * Reads and writes the keys of one pattern, and keeps no key of its own.
 *
 * <p>A writer takes over by setting and deleting a spare key in one transaction. Before each of its
 * own transactions it watches that key, and then confirms that it is still the writer. So once a
 * later writer has taken over, Redis aborts whatever an earlier one still sends.
 */
final class RedisClient implements RowStore {
  /** Redis serves nobody else during a transaction. */
  private static final int ROWS_AT_ONCE = 1_000;

  /** What INFO says of each restart, failover and flush. */
  private static final Pattern LOSSES =
      Pattern.compile(
          "(?m)^(?:run_id:\\w+|master_replid:\\w+|cmdstat_(?:flushall|flushdb|swapdb):calls=[1-9]\\d*)");

  private final KeyPattern pattern;
  private final boolean json;
  private final String database;
  private final Predicate<RowKey> ours;
  private final Commands redis;
  private @Nullable Runnable confirm;

  /** Takes the test for whether a row could have a key. */
  RedisClient(Sink sink, Predicate<RowKey> ours) {
    RedisOptions options = RedisOptions.of(sink);
    this.pattern = KeyPattern.of(sink.name());
    this.json = options.json();
    this.ours = ours;
    this.database = options.endpoint().address(Commands.URLS).path();
    this.redis = new Commands(new Commands.Settings(options.endpoint()));
  }

  @Override
  public Map<RowKey, Cells> read(String table, Collection<RowKey> keys) {
    Iterator<@Nullable Object> replies =
        redis
            .runAll(
                keys.stream()
                    .map(key -> Commands.of(json ? GET : HGETALL).add(key.bytes()))
                    .toList())
            .iterator();
    Map<RowKey, Cells> rows = new HashMap<>();
    keys.forEach(key -> rows.put(key, cells(replies.next())));
    rows.values().removeIf(Cells::isEmpty);
    return rows;
  }

  @Override
  public void scanKeys(String table, KeyVisitor visitor) {
    String cursor = "0";
    List<?> page;
    do {
      page =
          (List<?>)
              redis.run(
                  Commands.of(SCAN)
                      .add(cursor)
                      .add("MATCH")
                      .add(pattern.glob().getBytes(UTF_8))
                      .add("COUNT")
                      .add(ROWS_AT_ONCE));
      cursor = text(page.get(0));
    } while (visitor.visit(
            ((List<?>) page.get(1))
                .stream().map(key -> RowKey.ofBytes((byte[]) key)).filter(ours).distinct().toList())
        && !cursor.equals("0"));
  }

  @Override
  public String generation() {
    String info =
        redis
            .runAll(
                Stream.of("server", "replication", "commandstats")
                    .map(section -> Commands.of(INFO).add(section))
                    .toList())
            .stream()
            .map(reply -> text(requireNonNull(reply)))
            .collect(joining("\n"));
    if (info.contains("redis_mode:cluster")
        || !info.contains("run_id:")
        || !info.contains("cmdstat_")) {
      throw new Refusal(
          "This Redis is a cluster, or its INFO lacks run_id or commandstats, by which Sluice notices a restart and a flush.",
          "Name a single server, with no proxy in between.");
    }
    return LOSSES
        .matcher(info)
        .results()
        .map(MatchResult::group)
        .sorted()
        .collect(joining(" ", "", database));
  }

  @Override
  public String takeOver(Runnable confirm) {
    this.confirm = confirm;
    String generation = generation();
    transact(
        List.of(
            Commands.of(SET).add(pattern.spareKey()).add(""),
            Commands.of(DEL).add(pattern.spareKey())));
    return generation;
  }

  @Override
  public Map<RowKey, Rejection> write(String table, Map<RowKey, Cells> rows, long stamp) {
    for (List<Map.Entry<RowKey, Cells>> some : Iterables.partition(rows.entrySet(), ROWS_AT_ONCE)) {
      List<CommandArguments> commands = replacing(some);
      redis.run(Commands.of(WATCH).add(pattern.spareKey()));
      requireNonNull(confirm).run();
      transact(commands);
    }
    return Map.of();
  }

  @Override
  public void close() {
    redis.close();
  }

  /** A hash is deleted first, since it may have fields that the row no longer has. */
  private List<CommandArguments> replacing(List<Map.Entry<RowKey, Cells>> rows) {
    CommandArguments delete = Commands.of(DEL);
    CommandArguments setTexts = Commands.of(MSET);
    List<CommandArguments> commands = new ArrayList<>(List.of(delete, setTexts));
    for (Map.Entry<RowKey, Cells> row : rows) {
      byte[] key = row.getKey().bytes();
      Cells cells = row.getValue();
      if (cells.isEmpty() || !json) {
        delete.add(key);
      }
      if (!cells.isEmpty() && json) {
        setTexts.add(key).add(JsonCells.document(cells));
      } else if (!cells.isEmpty()) {
        CommandArguments setFields = Commands.of(HSET).add(key);
        cells.values().forEach((name, value) -> setFields.add(name.getBytes(UTF_8)).add(value));
        commands.add(setFields);
      }
    }
    commands.removeIf(command -> command.size() == 1);
    return commands;
  }

  private void transact(List<CommandArguments> commands) {
    List<CommandArguments> all = new ArrayList<>(List.of(Commands.of(MULTI)));
    all.addAll(commands);
    all.add(Commands.of(EXEC));
    if (!(redis.runAll(all).get(all.size() - 1) instanceof List<?> results)
        || results.stream().anyMatch(Exception.class::isInstance)) {
      throw new Refusal(
          "Redis did not run a transaction whole, as when another writer has taken over.",
          "If this repeats, make sure that only one pipeline writes these keys.");
    }
  }

  private static Cells cells(@Nullable Object reply) {
    if (reply instanceof byte[] text) {
      return JsonCells.cellsOf(JsonCells.parse(text(text)));
    }
    if (reply instanceof List<?> hash) {
      Map<String, byte[]> fields = new HashMap<>();
      for (int i = 0; i < hash.size(); i += 2) {
        fields.put(text(hash.get(i)), (byte[]) hash.get(i + 1));
      }
      return new Cells(fields);
    }
    return reply == null ? Cells.NONE : Cells.UNREADABLE;
  }

  private static String text(Object reply) {
    return new String((byte[]) reply, UTF_8);
  }
}
