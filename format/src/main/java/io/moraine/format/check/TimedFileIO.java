package io.moraine.format.check;

import io.moraine.format.storage.ReadOnlyFileIO;
import java.util.Map;
import org.apache.iceberg.io.FileIO;

/** Looks at the clock before each file, also those that a reader opens by itself. It only reads. */
@SuppressWarnings("serial")
final class TimedFileIO extends ReadOnlyFileIO {
  private final FileIO io;
  private final Meter meter;

  TimedFileIO(FileIO io, Meter meter) {
    this.io = io;
    this.meter = meter;
  }

  @Override
  protected FileIO ioFor(String location) {
    meter.checkTime();
    return io;
  }

  @Override
  public Map<String, String> properties() {
    return io.properties();
  }
}
