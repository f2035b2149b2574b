package dev.sluice.scenarios.targets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * What every kind of target must do. A subclass runs a pipeline in which each of its targets takes
 * {@code raw.t_user} under the rule {@code age >= 10}.
 */
abstract class TargetContract {
  static final int KEYS = 300;

  abstract Server db();

  abstract Sluice sluice();

  /** For each target, its rows as sorted {@code id|name|age}, by a reader that is not Sluice's. */
  abstract Map<String, Supplier<List<String>>> readers();

  @Test
  void changesToOneKeyArriveInOrder() {
    db().sql(
            IntStream.range(0, 200)
                .mapToObj(
                    i ->
                        i % 3 == 0
                            ? "DELETE FROM raw.t_user WHERE id = 15;"
                            : "REPLACE INTO raw.t_user VALUES (15, '张%d', 30);".formatted(i))
                .collect(joining()));
    awaitRight();
    db().sql(
            "UPDATE raw.t_user SET name = NULL WHERE id = 15; UPDATE raw.t_user SET id = 1000 WHERE id = 15");
    awaitRight();
  }

  @Test
  void aRowThatLeavesTheFilterOrItsTableLeavesTheTarget() {
    db().sql("REPLACE INTO raw.t_user VALUES (1, 'young', 30), (2, 'gone', 30), (3, 'never', 3)");
    awaitRight();
    db().sql(
            "UPDATE raw.t_user SET age = 9 WHERE id IN (1, 3); DELETE FROM raw.t_user WHERE id = 2");
    awaitRight();
    db().sql(
            "TRUNCATE raw.t_user; INSERT INTO raw.t_user SELECT n, 'again', n % 40 FROM "
                + Server.numbers(KEYS / 2));
    awaitRight();
  }

  @Test
  void aReplayAfterAKillChangesNothing() {
    try (Churn churn = Churn.users(db(), "t_user", KEYS)) {
      churn.awaitMore(500);
      sluice().kill();
      sluice().start();
      churn.awaitMore(200);
    }
    awaitRight();
  }

  final void awaitRight() {
    List<String> right = db().rows("SELECT id, name, age FROM raw.t_user WHERE age >= 10");
    Wait.until("every target is right")
        .during(Duration.ofMillis(500))
        .untilAsserted(
            () ->
                readers()
                    .forEach(
                        (target, reader) -> assertThat(reader.get()).as(target).isEqualTo(right)));
  }
}
