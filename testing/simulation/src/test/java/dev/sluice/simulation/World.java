package dev.sluice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.sluice.core.lane.Mark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One run. The seed decides who acts next, also in the middle of another's read, and when a process
 * crashes. It all happens on one thread, so a seed always gives the same run.
 */
final class World {
  private static final int STEPS = 120;
  private static final int MOST_STEPS_TO_SETTLE = 500_000;

  /** Who can act. The bridge's threads come last. */
  private enum Actor {
    WRITER(5),
    COMMITTER(3),
    PARENT_WRITER(2),
    MIGRATION(1),
    LOCKER(1),
    LANE(8),
    SUPERVISOR(1),
    BINLOG(8),
    PLANNER(4),
    PAUSER(1),
    SCANNER(5),
    REFRESHER(3),
    REPAIRER(2);

    private final int weight;

    Actor(int weight) {
      this.weight = weight;
    }
  }

  private static final List<Actor> DECK =
      Stream.of(Actor.values())
          .flatMap(actor -> Collections.nCopies(actor.weight, actor).stream())
          .toList();
  private static final Set<Actor> DISTURBERS =
      EnumSet.of(
          Actor.WRITER, Actor.PARENT_WRITER, Actor.MIGRATION, Actor.SUPERVISOR, Actor.REPAIRER);
  private static final Set<Actor> BRIDGE = EnumSet.range(Actor.BINLOG, Actor.REPAIRER);

  final Random dice;
  final Habits habits;
  final List<Mark> firstMarks;
  final MemorySource source;
  final MemoryLog log;
  final MemoryTarget target;
  final Plans plans;
  final Ticker clock =
      new Ticker() {
        private long nanos;

        @Override
        public long read() {
          nanos += TimeUnit.MILLISECONDS.toNanos(dice.nextInt(80));
          return nanos;
        }
      };

  private final List<SimulatedLane> lanes = new ArrayList<>();
  private final Set<Actor> busy = EnumSet.noneOf(Actor.class);
  private final List<Actor> trace = new ArrayList<>();

  /** A run with many of these ends in a reconcile, which would hide a row that was wrong before. */
  private final int crashOdds;

  private final int migrationOdds;

  /** How many chunks were compared. */
  int reconciles;

  private boolean crashed;
  private SimulatedBridge bridge;
  private boolean settling;

  World(long seed) {
    dice = new Random(new SplittableRandom(seed).nextLong());
    crashOdds = 10 << dice.nextInt(6);
    migrationOdds = 1 << dice.nextInt(6);
    firstMarks = Collections.nCopies(1 + dice.nextInt(3), new Mark(1, 0));
    habits = Habits.of(dice);
    source = new MemorySource(habits, dice, this::meanwhile);
    log = new MemoryLog(firstMarks.size(), dice.nextInt(3) > 0);
    target = new MemoryTarget(firstMarks);
    plans = new Plans(habits, log, source.latest());
    // Sometimes an old topology lives on beside the new one.
    for (int topologies = 1 + dice.nextInt(4) / 3; topologies > 0; topologies--) {
      IntStream.range(0, firstMarks.size())
          .forEach(
              lane ->
                  lanes.add(
                      new SimulatedLane(
                          dice,
                          log.lane(lane),
                          plans,
                          () -> target.connect(lane, this::mayCrash))));
    }
  }

  /** Returns who acted, in order. */
  List<?> run() throws InterruptedException {
    IntStream.range(0, dice.nextInt(10)).forEach(any -> source.write());
    for (int round = 0; round < 2; round++) {
      settling = false;
      for (int i = 0; i < STEPS; i++) {
        step();
      }
      settling = true;
      for (int i = 0; bridge == null || !bridge.isIdle(); i++) {
        assertThat(i).as(() -> "steps to settle: " + bridge).isLessThan(MOST_STEPS_TO_SETTLE);
        step();
      }
      assertTargetEqualsRules();
    }
    return trace;
  }

  boolean isRunning() {
    return bridge != null;
  }

  /** Whether nothing happened that calls for a reconcile. */
  boolean wasGentle() {
    return habits.gentle() && !crashed;
  }

  void mayCrash() {
    if (!settling && dice.nextInt(crashOdds) == 0) {
      crashed = true;
      throw new Crash();
    }
  }

  /** Lets others act while one is in the middle of something. */
  void meanwhile() {
    try {
      for (int count = dice.nextInt(4); count > 0; count--) {
        act();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  void awaitApplied(List<Mark> published) throws InterruptedException {
    for (int i = 0; !target.hasApplied(published); i++) {
      assertThat(i).as("steps to apply the lanes").isLessThan(MOST_STEPS_TO_SETTLE);
      act();
    }
  }

  private void step() throws InterruptedException {
    try {
      if (bridge == null && (plans.last().isEmpty() || dice.nextInt(4) == 0)) {
        bridge = new SimulatedBridge(this);
      }
      act();
    } catch (Crash e) {
      bridge = null;
    }
  }

  private void act() throws InterruptedException {
    Actor actor = DECK.get(dice.nextInt(DECK.size()));
    boolean blocked = BRIDGE.contains(actor) && (bridge == null || bridge.isPaused());
    if (blocked || (settling && DISTURBERS.contains(actor)) || !busy.add(actor)) {
      return;
    }
    trace.add(actor);
    try {
      switch (actor) {
        case WRITER -> source.write();
        case PARENT_WRITER -> source.writeParent();
        case LOCKER -> {
          source.setLocked(isDisturbed());
          target.setLocked(isDisturbed());
        }
        case COMMITTER -> source.reveal();
        case MIGRATION -> {
          // What the table has at the entry's first run is taken as the user's choice.
          if (plans.last().isPresent() && dice.nextInt(migrationOdds) == 0) {
            source.alter();
          }
        }
        case LANE -> lanes.get(dice.nextInt(lanes.size())).step();
        case SUPERVISOR -> lanes.get(dice.nextInt(lanes.size())).restart();
        case BINLOG -> bridge.readBinlog();
        case PLANNER -> bridge.plan();
        case PAUSER -> bridge.setPaused(isDisturbed());
        case SCANNER -> bridge.scan();
        case REFRESHER -> bridge.refresh();
        case REPAIRER -> bridge.repair();
      }
    } finally {
      busy.remove(actor);
    }
  }

  private boolean isDisturbed() {
    return !settling && dice.nextInt(4) == 0;
  }

  private void assertTargetEqualsRules() {
    List<String> columns = target.columns();
    assertThat(columns).startsWith("id", "age", "parent");
    List<List<Object>> right =
        source.latest().select(columns).values().stream()
            .filter(habits::keeps)
            .map(Arrays::asList)
            .toList();
    assertThat(target.select(columns).values().stream().map(Arrays::asList).toList())
        .as("the target")
        .isEqualTo(right);
  }
}
