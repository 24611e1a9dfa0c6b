package io.moraine.server.identity;

import io.moraine.server.startup.SettingSources;
import picocli.CommandLine.Command;

/** The server's flags for who may connect, and how. */
@Command
public final class AuthOptions {
  public AuthSettings resolve(SettingSources sources) {
    return new AuthSettings();
  }
}
