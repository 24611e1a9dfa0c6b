package io.moraine.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** What goes into the archive, and where. */
public final class Distribution {
  private Distribution() {}

  /** The arguments are the checkout, the folder to write in, and the name without its ending. */
  public static void main(String[] arguments) throws IOException {
    Path checkout = Path.of(arguments[0]);
    Path target = Path.of(arguments[1]);
    Path unfinished = target.resolve("archive.unfinished");
    try (Tarball archive = new Tarball(unfinished, arguments[2])) {
      archive.addProgram("bin/moraine", checkout.resolve("dist/src/main/sh/moraine"));
      archive.add("lib/launch.sh", checkout.resolve("dist/src/main/sh/launch.sh"));
      archive.add("README.md", checkout.resolve("README.md"));
      addFolder(archive, "docs", checkout.resolve("docs"), target);
      for (String jar : List.of("moraine-cli.jar", "moraine-cli-bare.jar")) {
        archive.add("lib/cli/" + jar, checkout.resolve("cli/target").resolve(jar));
      }
      // By the manifest, since the folder keeps the jars of earlier builds' dependencies.
      for (String jar : classPathOf(checkout.resolve("cli/target/moraine-cli.jar"))) {
        addFile(archive, "lib/cli/" + jar, checkout.resolve("cli/target").resolve(jar), target);
      }
      addFolder(
          archive, "lib/server", checkout.resolve("catalog-api/server/target/quarkus-app"), target);
      // The launcher names its cache after this.
      archive.add(
          "lib/build-id", Files.writeString(target.resolve("build-id"), archive.checksum() + "\n"));
    }
    Files.move(
        unfinished, target.resolve(arguments[2] + ".tar.gz"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static List<String> classPathOf(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return List.of(file.getManifest().getMainAttributes().getValue("Class-Path").split(" "));
    }
  }

  private static void addFolder(Tarball archive, String name, Path folder, Path work)
      throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
        addFile(archive, name + "/" + folder.relativize(file), file, work);
      }
    }
  }

  private static void addFile(Tarball archive, String name, Path file, Path work)
      throws IOException {
    if (NativeJars.hasLargeLibraries(file)) {
      Path slim = work.resolve("slim.jar");
      NativeJars.copyForSupportedPlatforms(file, slim);
      archive.add(name, slim);
      Files.delete(slim);
    } else {
      archive.add(name, file);
    }
  }
}
