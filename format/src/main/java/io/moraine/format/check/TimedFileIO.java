package io.moraine.format.check;

import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Looks at the clock before each file, also those that a reader opens by itself. It only reads. */
@SuppressWarnings("serial")
final class TimedFileIO implements FileIO {
  private final FileIO io;
  private final Meter meter;

  TimedFileIO(FileIO io, Meter meter) {
    this.io = io;
    this.meter = meter;
  }

  @Override
  public InputFile newInputFile(String location) {
    meter.checkTime();
    return io.newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    meter.checkTime();
    return io.newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw new UnsupportedOperationException("A check writes no file");
  }

  @Override
  public void deleteFile(String location) {
    throw new UnsupportedOperationException("A check deletes no file");
  }

  @Override
  public Map<String, String> properties() {
    return io.properties();
  }
}
