package io.moraine.bench.peer;

import io.moraine.bench.MoraineBranching;
import io.moraine.bench.ServerProcess;
import io.moraine.testkit.S3Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the workload on each catalog in turn, and prints the figures beside each other. */
public final class Comparison {

  private final Path launcher;
  private final Path folder;
  private final List<String> flags;
  private byte[] metadata = new byte[0];

  /** {@code flags} are further ones for Moraine's server. */
  public Comparison(Path launcher, Path folder, List<String> flags) {
    this.launcher = launcher;
    this.folder = folder;
    this.flags = flags;
  }

  public void onDisk() {
    Path warehouse = folder.resolve("warehouse");
    print(moraine(warehouse.toString(), Map.of()), Map.of());
    printFloor(warehouse + "/floor", Map.of());
  }

  public void onS3(S3Server s3) {
    print(moraine(s3.location("moraine"), s3.fileIoProperties()), Map.of());
    printFloor(s3.location("floor"), s3.fileIoProperties());
  }

  public void besideNessie(S3Server s3) {
    Map<Figure, Double> moraine = moraine(s3.location("moraine"), s3.fileIoProperties());
    System.err.println("Nessie");
    try (ServerProcess server = Nessie.start(folder.resolve("nessie"), s3)) {
      print(moraine, new Workload(server, new Nessie(server.http())).run(s3.fileIoProperties()));
    }
    printFloor(s3.location("floor"), s3.fileIoProperties());
  }

  private Map<Figure, Double> moraine(String warehouse, Map<String, String> io) {
    System.err.println("Moraine");
    List<String> all = new ArrayList<>(flags);
    all.addAll(List.of("--warehouse", warehouse));
    io.forEach((key, value) -> all.addAll(List.of("--io", key + "=" + value)));
    try (ServerProcess server = ServerProcess.moraine(launcher, folder.resolve("moraine"), all)) {
      var workload = new Workload(server, new MoraineBranching(server.http()));
      Map<Figure, Double> figures = workload.run(io);
      metadata = workload.metadata();
      return figures;
    }
  }

  private static void print(Map<Figure, Double> moraine, Map<Figure, Double> nessie) {
    System.out.println(
        nessie.isEmpty()
            ? "| | Moraine |\n|---|---|"
            : "| | Moraine | Nessie | Times better | Target |\n|---|---|---|---|---|");
    moraine.forEach((figure, value) -> System.out.println(figure.row(value, nessie.get(figure))));
  }

  private void printFloor(String location, Map<String, String> properties) {
    Floor.printWrites(location, properties, metadata);
    Floor.printSync(folder.resolve("floor.log"));
  }
}
