package io.moraine.format.metadata;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Moraine holds no table's keys, so it can neither read nor write an encrypted table's files. */
public final class Encryption {
  private Encryption() {}

  public static boolean isOn(TableMetadata table) {
    return !table.encryptionKeys().isEmpty()
        || table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY);
  }
}
