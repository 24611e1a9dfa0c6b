package io.moraine.server.operations;

import io.moraine.server.startup.SettingSources;
import picocli.CommandLine.Command;

/** The server's flags for logs, metrics and overload. */
@Command
public final class OperationsOptions {
  public OperationsSettings resolve(SettingSources sources) {
    return new OperationsSettings();
  }
}
