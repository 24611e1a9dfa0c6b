package io.moraine.cli.iceberg;

import io.moraine.cli.command.Environment;
import io.moraine.cli.command.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The option of every command that reads or writes a table's files. */
public final class StorageOptions {
  @Option(
      names = "--io",
      paramLabel = "KEY=VALUE",
      description =
          "A property of Iceberg's FileIO, such as s3.access-key-id. Repeatable. Default:"
              + " MORAINE_IO, with commas between properties.")
  List<String> given = new ArrayList<>();

  public Map<String, String> properties(Environment environment) {
    List<String> pairs = new ArrayList<>();
    environment.get("MORAINE_IO").ifPresent(text -> pairs.addAll(List.of(text.split(","))));
    pairs.addAll(given);
    Map<String, String> properties = new HashMap<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        // The text is left out because it may be a secret.
        throw Failure.usage(
            "--io and MORAINE_IO take KEY=VALUE", "For example: client.region=eu-west-1");
      }
      properties.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
    return properties;
  }
}
