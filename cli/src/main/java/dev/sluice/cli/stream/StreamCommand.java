package dev.sluice.cli.stream;

import picocli.CommandLine.Command;

/** {@code sluice stream}. */
@Command(
    name = "stream",
    description =
        "Adds, lists, starts, stops and removes named entries of the file, while the others run on.",
    footer = "%nExample: sluice stream list examples/users.yml",
    subcommands = {
      ChangeCommand.Create.class,
      ListCommand.class,
      ChangeCommand.Deploy.class,
      ChangeCommand.Undeploy.class,
      ChangeCommand.Destroy.class
    })
public final class StreamCommand {}
