package dev.sluice.cli.init;

import static java.util.stream.Collectors.joining;

import dev.sluice.cli.shell.Shell;
import dev.sluice.core.problem.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is left to do between a new file and a running pipeline, as numbered steps. */
final class NextSteps {
  private NextSteps() {}

  static String of(Path file, AccountsSql accounts, List<Problem> obstacles) {
    Outline.Login reader = accounts.outline().reader();
    Outline.Login writer = accounts.outline().writer();
    List<String> steps = new ArrayList<>();
    if (!obstacles.isEmpty()) {
      steps.add(
          step(
              "Mend what would block a start:",
              obstacles.stream().flatMap(problem -> problem.in("").lines()).toList()));
    }
    if (accounts.outline().onOneServer()) {
      steps.add(
          step(
              "Make the two accounts, as the server's administrator:",
              Stream.concat(accounts.reader().stream(), accounts.writer().stream()).toList()));
    } else {
      steps.add(step("Make the reader, as the source's administrator:", accounts.reader()));
      steps.add(step("Make the writer, as the target's administrator:", accounts.writer()));
    }
    steps.add(
        step(
            "A new account is locked. Give each a password, without the < and >:",
            List.of(AccountsSql.unlock(reader), AccountsSql.unlock(writer))));
    steps.add(
        step(
            "Type the same passwords into this shell (bash):",
            // Keep it to one line: a second pasted line would be read as a password.
            List.of(
                "for v in %s %s; do IFS= read -rsp \"$v: \" $v; echo; export $v; done"
                    .formatted(Outline.READER_VARIABLE, Outline.WRITER_VARIABLE))));
    if (accounts.outline().masks()) {
      steps.add(
          step(
              "Make the secret of the masks, and keep it safe. Another key gives other masks:",
              List.of("export " + Outline.MASK_VARIABLE + "=$(openssl rand -hex 16)")));
    }
    steps.add(
        step(
            "Write your rules into " + file + ", and then:",
            Stream.of("check", "preview", "run")
                .map(command -> Shell.sluice() + " " + command + " " + Shell.word(file))
                .toList()));
    return IntStream.range(0, steps.size())
        .mapToObj(i -> (i + 1) + ". " + steps.get(i))
        .collect(joining("\n"));
  }

  private static String step(String title, List<String> lines) {
    return title + "\n\n" + lines.stream().map(line -> "   " + line + "\n").collect(joining());
  }
}
