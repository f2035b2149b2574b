package dev.sluice.core.problem;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A refusal to start, for problems that the user can mend. Commands exit with status 2. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final transient List<Problem> problems;

  public Refusal(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(joining(" ")));
    this.problems = List.copyOf(problems);
  }

  public Refusal(Problem problem) {
    this(List.of(problem));
  }

  public Refusal(String cause, String remedy) {
    this(new Problem(0, cause, remedy));
  }

  public List<Problem> problems() {
    return problems;
  }
}
