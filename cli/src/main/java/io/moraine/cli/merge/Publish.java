package io.moraine.cli.merge;

import io.moraine.cli.audit.JunitOption;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.iceberg.StorageOptions;
import org.jspecify.annotations.Nullable;

/** {@code moraine merge -d}, for other commands. */
public final class Publish {
  private Publish() {}

  /** Merges a branch's head with all checks, prints the result, and deletes the branch. */
  public static void branch(
      Context context,
      String source,
      String target,
      @Nullable String message,
      StorageOptions storage,
      JunitOption junit) {
    MergeCommand merge = new MergeCommand();
    merge.source = source;
    merge.into = target;
    merge.message = MessageOption.of(message);
    merge.delete = true;
    merge.checks.storage = storage;
    merge.checks.junit = junit;
    merge.run(context);
  }
}
