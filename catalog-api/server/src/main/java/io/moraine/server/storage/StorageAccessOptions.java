package io.moraine.server.storage;

import io.moraine.server.startup.SettingSources;
import picocli.CommandLine.Command;

/** The server's flags for how engines reach the storage. */
@Command
public final class StorageAccessOptions {
  public StorageAccessSettings resolve(SettingSources sources) {
    return new StorageAccessSettings();
  }
}
