package dev.sluice.topology;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.file.PipelineFile;
import java.nio.file.Path;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.thrift.TException;

/** {@code storm jar sluice-topology.jar dev.sluice.topology.Submit FILE}. */
public final class Submit {
  private Submit() {}

  public static void main(String[] arguments) throws TException {
    if (arguments.length != 1) {
      System.err.println(
          "Usage: storm jar sluice-topology.jar " + Submit.class.getName() + " FILE");
      System.exit(2);
    }
    try {
      submit(PipelineFile.readUnresolved(Path.of(arguments[0])).orRefuse());
    } catch (Refusal e) {
      e.problems().forEach(problem -> System.err.println(problem.in(arguments[0])));
      System.exit(2);
    }
  }

  private static void submit(Pipeline pipeline) throws TException {
    String name = SluiceTopology.name(pipeline);
    try {
      StormSubmitter.submitTopology(
          name,
          SluiceTopology.conf(pipeline.workers()),
          SluiceTopology.build(Wiring.forCluster(pipeline), pipeline.lanes(), pipeline.workers()));
      System.out.println("Submitted " + name + ".");
    } catch (AlreadyAliveException e) {
      System.out.println(
          name + " is already running, and follows changes to tables and rules by itself.");
    }
  }
}
