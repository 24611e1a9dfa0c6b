package io.moraine.bench.peer;

import io.moraine.bench.MoraineBranching;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.Threads;
import io.moraine.bench.Timings;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntConsumer;
import org.apache.iceberg.io.PositionOutputStream;

/** Runs the workload on each catalog in turn, and prints the figures beside each other. */
public final class Comparison {
  private static final int PUTS = 3200;

  private final Path launcher;
  private final Path folder;
  private final List<String> flags;
  private int metadataBytes;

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
      metadataBytes = workload.metadataBytes();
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

  /** No catalog can commit faster than its storage takes the one file that a commit must write. */
  private void printFloor(String location, Map<String, String> properties) {
    byte[] file = new byte[metadataBytes];
    Arrays.fill(file, (byte) '0');
    try (EngineFileIO io = new EngineFileIO()) {
      io.initialize(properties);
      IntConsumer put =
          writer -> {
            try (PositionOutputStream out =
                io.newOutputFile(location + "/" + writer + "/" + UUID.randomUUID())
                    .createOrOverwrite()) {
              out.write(file);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      Threads.share(Workload.THREADS, 2 * PUTS, put);
      System.out.printf(
          Locale.ROOT,
          "%nBare writes of %,d bytes, 16 writers: %,.0f/s; one writer, median: %.1f ms%n",
          file.length,
          PUTS / Threads.share(Workload.THREADS, PUTS, put),
          Timings.warm(200, i -> put.accept(0)).medianMillis());
    }
  }
}
