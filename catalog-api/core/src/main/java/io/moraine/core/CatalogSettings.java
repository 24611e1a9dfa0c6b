package io.moraine.core;

import io.moraine.core.error.Limits;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.storage.TableFiles;
import java.util.List;
import java.util.Map;

/**
 * How a catalog is set up.
 *
 * @param allowedLocations roots besides the warehouse that the server may read and write
 * @param ioProperties Iceberg's {@code FileIO} properties
 * @param cacheBytes the heap that all caches together may take
 */
public record CatalogSettings(
    String warehouse,
    List<String> allowedLocations,
    Map<String, String> ioProperties,
    ClientDeletes clientDeletes,
    Limits limits,
    long cacheBytes,
    TableFiles.Reach tableReach) {
  /** For a catalog without permissions, whose tables may have files in each other's folders. */
  public CatalogSettings(
      String warehouse,
      List<String> allowedLocations,
      Map<String, String> ioProperties,
      ClientDeletes clientDeletes,
      Limits limits,
      long cacheBytes) {
    this(
        warehouse,
        allowedLocations,
        ioProperties,
        clientDeletes,
        limits,
        cacheBytes,
        TableFiles.Reach.ANYWHERE);
  }

  public CatalogSettings with(TableFiles.Reach reach) {
    return new CatalogSettings(
        warehouse, allowedLocations, ioProperties, clientDeletes, limits, cacheBytes, reach);
  }
}
