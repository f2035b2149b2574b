package dev.sluice.database.store;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.SignInErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connections to a pipeline's two servers, for one thread. */
public record Servers(Session source, Store store) implements AutoCloseable {
  /**
   * Connects to both.
   *
   * @throws Refusal naming each server that cannot be reached, and why
   */
  public static Servers connect(Pipeline pipeline) {
    List<Problem> problems = new ArrayList<>();
    Session source = attempt("source", pipeline.source(), Session::open, problems);
    Store store = attempt("target", pipeline.target(), Store::open, problems);
    if (source != null && store != null) {
      return new Servers(source, store);
    }
    if (source != null) {
      source.close();
    }
    if (store != null) {
      store.close();
    }
    throw new Refusal(problems);
  }

  /** Connects to a source alone. */
  public static Session connectSource(Account account) {
    List<Problem> problems = new ArrayList<>();
    Session source = attempt("source", account, Session::open, problems);
    if (source == null) {
      throw new Refusal(problems);
    }
    return source;
  }

  /** Connects to the target alone. */
  public static Store connectTarget(Pipeline pipeline) {
    List<Problem> problems = new ArrayList<>();
    Store store = attempt("target", pipeline.target(), Store::open, problems);
    if (store == null) {
      throw new Refusal(problems);
    }
    return store;
  }

  @Override
  public void close() {
    try (store) {
      source.close();
    }
  }

  private static <T> @Nullable T attempt(
      String role, Account account, Function<Account, T> open, List<Problem> problems) {
    try {
      return open.apply(account);
    } catch (Refusal e) {
      problems.addAll(e.problems());
    } catch (DatabaseException e) {
      problems.add(SignInErrors.explain(role, account, e));
    }
    return null;
  }
}
