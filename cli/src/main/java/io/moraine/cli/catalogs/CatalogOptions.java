package io.moraine.cli.catalogs;

import io.moraine.cli.command.Failure;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to reach another catalog. */
public final class CatalogOptions {
  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      description = "A setting of the other catalog's client, as an engine has it. Repeatable.")
  List<String> given = new ArrayList<>();

  @Option(
      names = "--properties",
      paramLabel = "FILE",
      description =
          "A Java properties file of such settings, which keeps secrets off the command line.")
  @Nullable Path file;

  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    if (file != null) {
      Properties read = new Properties();
      try (Reader in = Files.newBufferedReader(file)) {
        read.load(in);
      } catch (IOException | IllegalArgumentException e) {
        String reason =
            e instanceof NoSuchFileException
                ? "there is no such file"
                : e instanceof CharacterCodingException ? "it is not UTF-8" : e.getMessage();
        throw new Failure("INVALID_REQUEST", "Cannot read " + file + ": " + reason, null);
      }
      // Editors on Windows start a file with a byte-order mark.
      read.forEach(
          (key, value) -> properties.put(key.toString().replace("\uFEFF", ""), value.toString()));
    }
    for (String pair : given) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        // The text is left out because it may be a secret.
        throw Failure.usage("--property takes KEY=VALUE", "For example: warehouse=analytics");
      }
      properties.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
    return properties;
  }
}
