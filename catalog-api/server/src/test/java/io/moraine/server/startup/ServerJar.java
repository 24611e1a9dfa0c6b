package io.moraine.server.startup;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged server with just the given arguments, for what {@link MoraineServer} would fix. */
public final class ServerJar {
  private static final String JAR = "catalog-api/server/target/quarkus-app/quarkus-run.jar";

  private ServerJar() {}

  public static ChildProcess start(Map<String, String> environment, String... arguments) {
    List<String> command = new ArrayList<>();
    command.addAll(
        List.of(Project.java().toString(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-jar", Project.root().resolve(JAR).toString()));
    command.addAll(List.of(arguments));
    return ChildProcess.start(command, environment);
  }
}
