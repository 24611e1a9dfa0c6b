package io.moraine.format.storage;

import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Local disk and S3 for a client, which acts with its user's own rights. S3 loads on first use. */
public final class EngineFileIO extends ForwardingFileIO {
  private static final long serialVersionUID = 1;

  private final LocalFileIO local = new LocalFileIO();
  private Map<String, String> properties = Map.of();
  private @Nullable FileIO s3;

  @Override
  public void initialize(Map<String, String> given) {
    properties = Map.copyOf(given);
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public synchronized void close() {
    if (s3 != null) {
      s3.close();
    }
  }

  @Override
  protected FileIO ioFor(String location) {
    return Locations.isLocal(location) ? local : s3();
  }

  private synchronized FileIO s3() {
    if (s3 == null) {
      s3 = S3Clients.open(properties);
    }
    return s3;
  }
}
