package io.moraine.server.startup;

import io.moraine.core.CatalogSettings;
import io.moraine.server.identity.AuthSettings;
import io.moraine.server.operations.OperationsSettings;
import io.moraine.server.storage.StorageAccessSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * All that a server is started with.
 *
 * @param database if present it holds the catalog, and the data folder is not used
 */
public record ServerSettings(
    Path data,
    @Nullable DatabaseSettings database,
    String host,
    int port,
    CatalogSettings catalog,
    int unpublishedRunsKept,
    int jobsKept,
    AuthSettings auth,
    StorageAccessSettings storageAccess,
    OperationsSettings operations) {}
