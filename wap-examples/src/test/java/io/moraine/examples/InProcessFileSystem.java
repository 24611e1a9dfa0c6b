package io.moraine.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local files. Without its native library, Hadoop starts {@code chmod} for each one. */
public final class InProcessFileSystem extends LocalFileSystem {
  public InProcessFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(Path path, FsPermission mode) throws IOException {
            String letters =
                mode.getUserAction().SYMBOL
                    + mode.getGroupAction().SYMBOL
                    + mode.getOtherAction().SYMBOL;
            Files.setPosixFilePermissions(
                pathToFile(path).toPath(), PosixFilePermissions.fromString(letters));
          }
        });
  }
}
