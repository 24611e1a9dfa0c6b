package io.moraine.bench.growth;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM on Linux holds after a full collection. */
record Footprint(double liveHeapMebibytes, double nativeMebibytes, int openFiles) {
  private static final double MEBIBYTE = 1 << 20;
  private static final Pattern LIVE_BYTES = Pattern.compile("Total +\\d+ +(\\d+)");
  private static final Pattern HEAP_BOUNDS = Pattern.compile("(?:\\[|, )0x(\\p{XDigit}+)");
  private static final Pattern MAPPING =
      Pattern.compile("(?ms)^(\\p{XDigit}+)-.*?^Rss: +(\\d+) kB");

  static Footprint of(long pid) {
    Path process = Path.of("/proc/" + pid);
    long liveBytes =
        LIVE_BYTES
            .matcher(jcmd(pid, "GC.class_histogram"))
            .results()
            .mapToLong(total -> Long.parseLong(total.group(1)))
            .findFirst()
            .orElseThrow();
    LongSummaryStatistics heap =
        HEAP_BOUNDS
            .matcher(jcmd(pid, "GC.heap_info"))
            .results()
            .mapToLong(Footprint::address)
            .summaryStatistics();
    try (Stream<Path> files = Files.list(process.resolve("fd"))) {
      long nativeKibibytes =
          MAPPING
              .matcher(Files.readString(process.resolve("smaps")))
              .results()
              .filter(
                  mapping -> address(mapping) < heap.getMin() || address(mapping) >= heap.getMax())
              .mapToLong(mapping -> Long.parseLong(mapping.group(2)))
              .sum();
      return new Footprint(liveBytes / MEBIBYTE, nativeKibibytes / 1024.0, (int) files.count());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long address(MatchResult match) {
    return Long.parseUnsignedLong(match.group(1), 16);
  }

  private static String jcmd(long pid, String command) {
    return ChildProcess.run(
            List.of(Project.java().resolveSibling("jcmd").toString(), String.valueOf(pid), command),
            Map.of())
        .out();
  }
}
