package io.moraine.format.storage;

import org.apache.iceberg.io.OutputFile;

/** Hands reads to another {@link FileIO}, and refuses to write or delete. */
public abstract class ReadOnlyFileIO extends ForwardingFileIO {
  private static final long serialVersionUID = 1;

  @Override
  public final OutputFile newOutputFile(String location) {
    throw new UnsupportedOperationException("A reader writes no file");
  }

  @Override
  public final void deleteFile(String location) {
    throw new UnsupportedOperationException("A reader deletes no file");
  }
}
