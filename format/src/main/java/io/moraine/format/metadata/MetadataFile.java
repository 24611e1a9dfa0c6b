package io.moraine.format.metadata;

import org.apache.iceberg.TableMetadata;

/** A metadata file, both parsed and as the JSON that clients are sent. */
public final class MetadataFile<M> {
  private final String location;
  private final M metadata;
  private final byte[] json;

  MetadataFile(String location, M metadata, byte[] json) {
    this.location = location;
    this.metadata = metadata;
    this.json = json;
  }

  /** Metadata to be served in place of a file's own, such as a part of it. */
  public static MetadataFile<TableMetadata> servedAs(String location, TableMetadata metadata) {
    return new MetadataFile<>(location, metadata, MetadataJson.toBytes(metadata));
  }

  public String location() {
    return location;
  }

  public M metadata() {
    return metadata;
  }

  /** UTF-8, and not a copy: do not change it. */
  public byte[] json() {
    return json;
  }
}
