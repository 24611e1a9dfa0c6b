package io.moraine.testkit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The jars that tests start again and again. The first use after a build rehearses the program and
 * keeps its parsed and verified classes in a class-data archive, from which later JVMs start
 * sooner.
 */
public enum PackagedProgram {
  SERVER("catalog-api/server/target", "quarkus-app/quarkus-run.jar") {
    @Override
    Exit rehearse(List<String> java, Path scratch) {
      java.addAll(List.of("-jar", jar().toString(), "demo", "--port", "0"));
      java.addAll(List.of("--data", scratch.resolve("data").toString()));
      try (ChildProcess demo = ChildProcess.start(java, Map.of())) {
        // A demo that fails is for its own test to report.
        demo.livesUntil("the demo to end", () -> demo.out().contains("Serving on "));
        return demo.terminate();
      }
    }
  },
  CLI("cli/target", "moraine-cli.jar") {
    @Override
    Exit rehearse(List<String> java, Path scratch) {
      java.addAll(List.of("-cp", jar().toString(), "io.moraine.cli.Rehearsal"));
      java.addAll(List.of("data", scratch.toString()));
      return ChildProcess.run(java, Map.of());
    }
  };

  // Tests end before the optimizing compiler pays off. The JVM's remarks on an archive that does
  // not fit would land in the program's output.
  private static final List<String> OPTIONS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xlog:disable");

  private final String buildFolder;
  private final String jarName;

  PackagedProgram(String buildFolder, String jarName) {
    this.buildFolder = buildFolder;
    this.jarName = jarName;
  }

  abstract Exit rehearse(List<String> java, Path scratch);

  public Path jar() {
    return Project.root().resolve(buildFolder).resolve(jarName);
  }

  public List<String> jvmOptions() {
    List<String> options = new ArrayList<>(OPTIONS);
    // A few chosen tests would not win back the rehearsal.
    if (System.getProperty("it.test") == null && Files.exists(jar())) {
      options.add("-XX:SharedArchiveFile=" + archive());
    }
    return options;
  }

  /** The command that starts it, to which arguments may be added. */
  public List<String> command() {
    List<String> command = java(jvmOptions());
    command.addAll(List.of("-jar", jar().toString()));
    return command;
  }

  /** The same for a POSIX shell. */
  public String shellCommand() {
    return String.join(
        " ", command().stream().map(word -> "'" + word.replace("'", "'\\''") + "'").toList());
  }

  // The file lock keeps out other JVMs, and the monitor other threads.
  private synchronized Path archive() {
    Path folder = Project.root().resolve(buildFolder).resolve("class-data");
    Path archive = folder.resolve("java-" + Runtime.version() + ".jsa");
    try (FileChannel channel =
            FileChannel.open(Files.createDirectories(folder).resolve("lock"), CREATE, WRITE);
        FileLock unused = channel.lock()) {
      if (!Files.exists(archive)
          || Files.getLastModifiedTime(archive).compareTo(Files.getLastModifiedTime(jar())) < 0) {
        write(archive, Files.createTempDirectory(folder, "rehearsal"));
      }
      return archive;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(Path archive, Path scratch) throws IOException {
    Path draft = scratch.resolve("classes.jsa");
    List<String> java = java(OPTIONS);
    java.add("-XX:ArchiveClassesAtExit=" + draft);
    Exit exit = rehearse(java, scratch);
    if (!Files.exists(draft)) {
      System.err.println(
          "Tests will be slower, as the rehearsal left no archive:\n" + exit.output());
      // The JVM ignores an empty one.
      Files.createFile(draft);
    }
    Files.move(draft, archive, StandardCopyOption.REPLACE_EXISTING);
  }

  private static List<String> java(List<String> options) {
    List<String> command = new ArrayList<>(List.of(Project.java().toString()));
    command.addAll(options);
    return command;
  }
}
