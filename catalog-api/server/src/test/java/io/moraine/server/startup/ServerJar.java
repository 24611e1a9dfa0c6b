package io.moraine.server.startup;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.PackagedProgram;
import java.util.List;
import java.util.Map;

/** The packaged server with just the given arguments, for what {@link MoraineServer} would fix. */
public final class ServerJar {
  private ServerJar() {}

  public static ChildProcess start(Map<String, String> environment, String... arguments) {
    List<String> command = PackagedProgram.SERVER.command();
    command.addAll(List.of(arguments));
    return ChildProcess.start(command, environment);
  }
}
