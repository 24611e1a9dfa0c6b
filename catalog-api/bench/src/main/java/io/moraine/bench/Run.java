package io.moraine.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A program that ran to its end.
 *
 * @param peakMebibytes resident memory, as Linux reports it; 0 elsewhere
 */
public record Run(double seconds, long peakMebibytes, String output) {
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  public static Run of(List<String> command) throws IOException, InterruptedException {
    Path log = Files.createTempFile("moraine-bench", ".log");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    long peak = 0;
    while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, peakOf(process));
    }
    Run run = new Run((System.nanoTime() - start) / 1e9, peak, Files.readString(log));
    Files.delete(log);
    if (process.exitValue() != 0) {
      throw new IllegalStateException(command + " failed: " + run.output);
    }
    return run;
  }

  /** Fails unless it printed this. */
  public Run saying(String expected) {
    if (!output.contains(expected)) {
      throw new IllegalStateException("Expected %s in: %s".formatted(expected, output));
    }
    return this;
  }

  /** The median time, and the highest peak. */
  public static Run summary(List<Run> runs) {
    return new Run(
        runs.stream().mapToDouble(Run::seconds).sorted().toArray()[runs.size() / 2],
        runs.stream().mapToLong(Run::peakMebibytes).max().orElseThrow(),
        "");
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.2f s, %,d MiB", seconds, peakMebibytes);
  }

  private static long peakOf(Process process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) / 1024 : 0;
    } catch (IOException e) {
      return 0;
    }
  }
}
