package io.moraine.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Optional;

/** The ref chosen by {@code switch} and the one before it: two lines in a file for each server. */
public final class RefMemory {
  private final Path file;

  RefMemory(Path stateFolder, URI server) {
    String host = server.getHost().toLowerCase(Locale.ROOT);
    String address =
        (host.equals("127.0.0.1") ? "localhost" : host)
            + "_"
            + (server.getPort() < 0 ? server.getScheme() : server.getPort())
            + server.getRawPath().replaceAll("/+$", "");
    file = stateFolder.resolve("refs").resolve(URLEncoder.encode(address, UTF_8));
  }

  public Optional<String> current() {
    return line(0);
  }

  public Optional<String> previous() {
    return line(1);
  }

  public void save(String current, String previous) {
    try {
      Path folder = Files.createDirectories(requireNonNull(file.getParent()));
      Path draft = folder.resolve("." + ProcessHandle.current().pid());
      Files.writeString(draft, current + "\n" + previous + "\n");
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new Failure(
          "STATE_FAILURE",
          "Cannot remember the current ref in " + file,
          "Point XDG_STATE_HOME at a folder that you can write, or use MORAINE_REF.");
    }
  }

  private Optional<String> line(int index) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      return Files.readAllLines(file).stream().skip(index).findFirst().filter(s -> !s.isBlank());
    } catch (IOException e) {
      // Falling back to the default branch would aim a merge or reset at the wrong one.
      throw new Failure(
          "STATE_FAILURE",
          "Cannot read the current ref from " + file,
          "Delete that file, and switch again.");
    }
  }
}
