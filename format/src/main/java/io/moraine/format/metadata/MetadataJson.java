package io.moraine.format.metadata;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** Table metadata as JSON, which can also express what Iceberg's builder has no method for. */
public final class MetadataJson {
  private MetadataJson() {}

  public static ObjectNode toTree(TableMetadata metadata) {
    try {
      return (ObjectNode) JsonUtil.mapper().readTree(toBytes(metadata));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] toBytes(TableMetadata metadata) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(8192);
    try (JsonGenerator generator = JsonUtil.factory().createGenerator(out)) {
      TableMetadataParser.toJson(metadata, generator);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }
}
