package io.moraine.cli.merge;

import io.moraine.cli.audit.JunitOption;
import io.moraine.cli.command.Context;
import io.moraine.cli.iceberg.StorageOptions;
import picocli.CommandLine.Mixin;

/** The options of a command whose result the target's checks must pass. */
final class CheckOptions {
  @Mixin JunitOption junit = new JunitOption();
  @Mixin StorageOptions storage = new StorageOptions();

  Checking on(String branch, Context context) {
    return new Checking(context, branch, storage, junit);
  }
}
