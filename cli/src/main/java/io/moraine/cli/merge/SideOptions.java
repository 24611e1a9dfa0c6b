package io.moraine.cli.merge;

import io.moraine.cli.command.Failure;
import io.moraine.client.api.Side;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The {@code --ours} and {@code --theirs} options. */
final class SideOptions {
  @Option(
      names = "--ours",
      paramLabel = "TABLE",
      description = "Keep the target's version of this table, view or namespace. Repeatable.")
  List<String> ours = new ArrayList<>();

  @Option(
      names = "--theirs",
      paramLabel = "TABLE",
      description = "Take the other version of this table, view or namespace, whole. Repeatable.")
  List<String> theirs = new ArrayList<>();

  Map<String, Side> resolutions() {
    Map<String, Side> sides = new LinkedHashMap<>();
    ours.forEach(name -> sides.put(name, Side.OURS));
    for (String name : theirs) {
      if (sides.put(name, Side.THEIRS) == Side.OURS) {
        throw Failure.usage(name + " is given to both --ours and --theirs", "Choose one side.");
      }
    }
    return sides;
  }

  List<String> words() {
    return new Arguments().options("--ours", ours).options("--theirs", theirs).words();
  }
}
