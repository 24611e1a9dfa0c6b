package io.moraine.format.storage;

import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Hands each call to another {@link FileIO}, which may depend on the location. */
public abstract class ForwardingFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  protected abstract FileIO ioFor(String location);

  @Override
  public InputFile newInputFile(String location) {
    return ioFor(location).newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return ioFor(location).newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return ioFor(location).newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    ioFor(location).deleteFile(location);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
