package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.ValueJson;
import dev.sluice.database.store.Requests;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Planner;
import dev.sluice.proof.compare.Buckets;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.verify.Answer;
import dev.sluice.proof.verify.Question;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Answers the questions that {@code verify} leaves in the sluice database. */
public record RequestDesk(Workshop shop) implements Worker {
  @Override
  public void run() throws InterruptedException {
    try (Store store = Servers.connectTarget(shop.pipeline())) {
      long pause = 0;
      while (true) {
        Requests.Row request = store.requests().oldest(shop.pipeline().name());
        if (request == null) {
          // Questions come in runs, so the wait is short after one.
          pause = Math.min(pause + 25, 1_000);
          Thread.sleep(pause);
        } else {
          pause = 0;
          store
              .requests()
              .answer(
                  request.id(),
                  StoredJson.write(answer(StoredJson.read(request.question(), Question.class))));
        }
      }
    }
  }

  private Answer answer(Question question) throws InterruptedException {
    AtomicReference<Answer> answer = new AtomicReference<>(Answer.UNDECIDED);
    for (TableTrack table : shop.sequencer().tables()) {
      Publication publication = table.publication();
      if (publication != null && table.target().equals(question.target())) {
        TablePass.run(shop, publication, pass -> answer.set(answer(question, pass)));
      }
    }
    return requireNonNull(answer.get());
  }

  /** Only planning again shows that a server setting which a rule depends on has changed. */
  private void replanIfOutdated(TablePass pass) throws InterruptedException {
    TableTrack table = pass.publication().table();
    try {
      Planner planner =
          new Planner(shop.pipeline(), pass.servers().source(), pass.servers().store());
      if (!planner.propose(table.entry()).plan().id().equals(pass.publication().planId())) {
        shop.sequencer().doubtColumns(table);
      }
    } catch (Refusal e) {
      shop.sequencer().doubtColumns(table);
    }
  }

  private Answer answer(Question question, TablePass pass) throws InterruptedException {
    if (!pass.publication().planId().equals(question.planId())) {
      replanIfOutdated(pass);
      return Answer.UNDECIDED;
    }
    Plan plan = pass.publication().plan();
    if (plan.keyless()) {
      return pass.publication().table().isCalm()
          ? compareAll(new KeylessPass(shop, pass, shop.budget()), question.repair())
          : Answer.UNDECIDED;
    }
    if (question.repair() && question.keys().equals(Question.NO_KEYS)) {
      pass.evictStrays();
    }
    Optional<List<Difference>> confirmed =
        pass.confirm(ValueJson.readKeys(question.keys(), plan.keyColumns()));
    if (confirmed.isEmpty()) {
      return Answer.UNDECIDED;
    }
    List<Key> repaired = question.repair() ? pass.repair(confirmed.get()) : List.of();
    Optional<List<Difference>> left =
        repaired.isEmpty() ? Optional.of(List.of()) : pass.confirm(repaired);
    return left.map(
            unmended ->
                new Answer(
                    true,
                    confirmed.get().stream().map(found -> Finding.of(found, plan)).toList(),
                    TablePass.wrongKeys(unmended).size(),
                    null))
        .orElse(Answer.UNDECIDED);
  }

  private static Answer compareAll(KeylessPass pass, boolean repair) throws InterruptedException {
    Buckets.Gap gap = pass.compare();
    Buckets.Gap left = repair && !gap.isEmpty() ? pass.repair(gap) : gap;
    return new Answer(true, List.of(), Ints.saturatedCast(left.figures().wrong()), gap.figures());
  }
}
