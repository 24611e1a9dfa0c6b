package io.moraine.server.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The UI's files: those under {@code ui/} on the class path, or those in the folder that the system
 * property {@code moraine.ui.dir} names, which are read anew each time.
 */
public final class Bundle {
  private static final String INDEX = "/index.html";
  private static final String HTML = "text/html; charset=utf-8";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", HTML,
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "txt", "text/plain; charset=utf-8",
          "svg", "image/svg+xml",
          "png", "image/png",
          "ico", "image/x-icon",
          "woff2", "font/woff2");

  /** No path of this form leads out of the bundle, or to a folder or a hidden file. */
  private static final Pattern FILE =
      Pattern.compile(
          "(/assets)?/[\\w-][\\w.-]{0,200}\\.(%s)".formatted(String.join("|", TYPES.keySet())));

  private static final String LEFT_OUT =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width">
      <meta name="color-scheme" content="light dark">
      <title>Moraine</title>
      <h1>Moraine is running without its web UI</h1>
      <p>The UI was left out of this build, because Node was missing or <code>-Dui.skip</code> was given.
      <p>To get it, install Node 20.19 or later with npm. Then start <code>./moraine</code> again, or
      build with <code>./mvnw package -DskipTests</code>.
      <p>All else works: the Iceberg catalog at <code>/iceberg</code>, the API at
      <code>/api/v1</code>, and the command line.
      </html>
      """;

  private final @Nullable String folder = System.getProperty("moraine.ui.dir");

  /** Holds only files that exist, so the bundle bounds it. */
  private final Map<String, UiFile> packaged = new ConcurrentHashMap<>();

  public boolean isPresent() {
    return find(INDEX).isPresent();
  }

  static boolean couldHold(String path) {
    return FILE.matcher(path).matches();
  }

  /** The page that starts the UI, or one that says why there is none. */
  UiFile index() {
    return find(INDEX).orElseGet(() -> UiFile.of(HTML, LEFT_OUT.getBytes(UTF_8)));
  }

  /** The file at a URL's path. */
  Optional<UiFile> find(String path) {
    if (!couldHold(path)) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        folder == null ? packaged.computeIfAbsent(path, this::read) : read(path));
  }

  private @Nullable UiFile read(String path) {
    String type = requireNonNull(TYPES.get(path.substring(path.lastIndexOf('.') + 1)));
    try (InputStream in =
        folder == null
            ? Bundle.class.getResourceAsStream("/ui" + path)
            : Files.newInputStream(Path.of(folder, path))) {
      return in == null ? null : UiFile.of(type, in.readAllBytes());
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
