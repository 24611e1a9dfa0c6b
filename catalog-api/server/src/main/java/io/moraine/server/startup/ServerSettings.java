package io.moraine.server.startup;

import io.moraine.core.CatalogSettings;
import io.moraine.server.identity.AuthSettings;
import io.moraine.server.operations.OperationsSettings;
import io.moraine.server.storage.StorageAccessSettings;
import java.nio.file.Path;

/** All that a server is started with. */
public record ServerSettings(
    Path data,
    String host,
    int port,
    CatalogSettings catalog,
    int unpublishedRunsKept,
    int jobsKept,
    AuthSettings auth,
    StorageAccessSettings storageAccess,
    OperationsSettings operations) {}
