package dev.sluice.cli.command;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONWriter;
import picocli.CommandLine.Option;

/** A command that reports to people, or with {@code --json} to scripts. */
public abstract class ReportCommand extends FileCommand {
  @Option(names = "--json", description = "Print JSON, with each object on a line of its own.")
  private boolean json;

  /** Prints a value as JSON, if that was asked for. */
  protected void forScripts(Object value) {
    if (json) {
      System.out.println(JSON.toJSONString(value, JSONWriter.Feature.WriteNulls));
    }
  }

  /** Prints a line, unless JSON was asked for. */
  protected void forPeople(String line) {
    if (!json) {
      System.out.println(line);
    }
  }
}
