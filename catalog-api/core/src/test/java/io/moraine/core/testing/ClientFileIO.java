package io.moraine.core.testing;

import io.moraine.format.storage.LocalFileIO;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** An engine's access to local files. It never syncs, which keeps tests fast. */
final class ClientFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private final LocalFileIO files = new LocalFileIO();

  @Override
  public InputFile newInputFile(String location) {
    return files.newInputFile(location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(location, newInputFile(location));
  }

  @Override
  public void deleteFile(String location) {
    files.deleteFile(location);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private record Output(String location, InputFile toInputFile) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return local().create();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return local().createOrOverwrite();
    }

    private OutputFile local() {
      return org.apache.iceberg.Files.localOutput(TestLake.pathOf(location).toFile());
    }
  }
}
