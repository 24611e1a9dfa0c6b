package io.moraine.client.backup;

import java.time.Instant;
import java.util.List;

/**
 * What a backup says of itself.
 *
 * @param formatVersion that of the backup's own format
 * @param time when it was taken: it holds every commit that was acknowledged before
 * @param storeVersion the format of the version store's records
 * @param schemaVersion the last migration of the relational records, or 0 if there are none
 * @param warehouse the server's {@code --warehouse}
 * @param allowedLocations the server's {@code --allow-location} roots
 */
public record BackupHeader(
    int formatVersion,
    Instant time,
    int storeVersion,
    int schemaVersion,
    String warehouse,
    List<String> allowedLocations) {
  public static final int FORMAT_VERSION = 1;
}
