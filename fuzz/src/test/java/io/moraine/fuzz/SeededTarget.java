package io.moraine.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The target after which the working folder is named. */
public final class SeededTarget implements Consumer<byte[]> {
  private final Target target;

  /**
   * Seeds hold ids of this JVM's sample catalog, so they are written here, before libFuzzer reads
   * the corpus.
   */
  public SeededTarget() throws IOException {
    Path folder = Path.of("").toAbsolutePath();
    target =
        Parser.labelled(folder.getFileName().toString())
            .target(Files.createTempDirectory(folder, "files"));
    List<byte[]> seeds = target.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(folder.resolve("corpus/seed-" + i), seeds.get(i));
    }
  }

  @Override
  public void accept(byte[] input) {
    var unused = target.accepts().test(input);
  }
}
