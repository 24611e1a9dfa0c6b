package io.moraine.cli;

import io.moraine.cli.command.Environment;
import io.moraine.cli.output.Channel;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;

/** Connects the CLI to its process. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    String dataCommand = System.getProperty("moraine.data.command");
    if (dataCommand != null) {
      Warmup.start(dataCommand);
    }
    var environment = new Environment(System.getenv());
    Channel out = channel(FileDescriptor.out, "moraine.terminal.out", environment);
    Channel err = channel(FileDescriptor.err, "moraine.terminal.err", environment);
    System.exit(new Cli(environment, out, err).run(List.of(arguments)));
  }

  /** Java cannot tell whether one stream is a terminal, so the launcher says so in a property. */
  private static Channel channel(FileDescriptor file, String property, Environment environment) {
    boolean colour =
        Boolean.getBoolean(property)
            && environment.get("NO_COLOR").isEmpty()
            && !environment.get("TERM").orElse("").equals("dumb");
    return new Channel(
        new FileOutputStream(file),
        colour ? Channel.Colour.ON : Channel.Colour.OFF,
        Boolean.getBoolean(property) ? Channel.Device.TERMINAL : Channel.Device.FILE_OR_PIPE);
  }
}
