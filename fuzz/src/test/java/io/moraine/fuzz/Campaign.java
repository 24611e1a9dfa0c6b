package io.moraine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs Jazzer on one target after the other, and exits with 1 if it finds anything. */
public final class Campaign {
  private static final Pattern EXECUTIONS = Pattern.compile("number_of_executed_units: (\\d+)");
  private static final Pattern FINDING =
      Pattern.compile("== Java Exception: .*|ERROR: libFuzzer: .*");

  private Campaign() {}

  /** Takes a folder, the seconds for each target, and {@code all} or targets between commas. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    int seconds = Integer.parseInt(arguments[1]);
    List<Parser> parsers =
        arguments[2].equals("all")
            ? List.of(Parser.values())
            : Pattern.compile(",").splitAsStream(arguments[2]).map(Parser::labelled).toList();
    boolean isClean = true;
    for (Parser parser : parsers) {
      isClean &= fuzz(Path.of(arguments[0]).toAbsolutePath().resolve(parser.label()), seconds);
    }
    System.exit(isClean ? 0 : 1);
  }

  private static boolean fuzz(Path folder, int seconds) throws IOException, InterruptedException {
    Files.createDirectories(folder.resolve("corpus"));
    Path log = folder.resolve("log");
    int code =
        new ProcessBuilder(command(seconds))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor();
    String output = new String(Files.readAllBytes(log), UTF_8);
    long executions =
        EXECUTIONS
            .matcher(output)
            .results()
            .mapToLong(found -> Long.parseLong(found.group(1)))
            .max()
            .orElse(0);
    List<String> findings = FINDING.matcher(output).results().map(MatchResult::group).toList();
    boolean isClean = code == 0 && executions > 0 && findings.isEmpty();
    System.out.printf(
        Locale.ROOT,
        "%-14s %,11d executions, %d findings%s%n",
        folder.getFileName(),
        executions,
        findings.size(),
        isClean ? "" : "; see " + log);
    return isClean;
  }

  private static List<String> command(int seconds) {
    String classPath = System.getProperty("java.class.path");
    String jazzerAndTargets =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(classPath)
            .filter(
                entry -> Path.of(entry).getFileName().toString().matches("jazzer.*|test-classes"))
            .collect(Collectors.joining(File.pathSeparator));
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        // The bounds on memory and time: an input that breaks one is a finding.
        "-Xmx256m",
        "-XX:+UseSerialGC",
        // Runs of seconds end before the optimizing compiler pays off.
        "-XX:TieredStopAtLevel=" + (seconds < 30 ? 1 : 4),
        "-XX:-OmitStackTraceInFastThrow",
        "-D" + JazzerEntry.CLASS_PATH_PROPERTY + "=" + classPath,
        "-cp",
        jazzerAndTargets,
        "com.code_intelligence.jazzer.Jazzer",
        "--target_class=" + JazzerEntry.class.getName(),
        "--instrumentation_includes=io.moraine.**:org.yaml.**",
        // The YAML library guides the search by its coverage alone.
        "--custom_hook_includes=io.moraine.**",
        // It takes each statement that its own SQL parser cannot read for an injection.
        "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.SqlInjection",
        "--keep_going=20",
        "-timeout=5",
        "-max_len=8192",
        "-max_total_time=" + seconds,
        "-print_final_stats=1",
        "corpus");
  }
}
