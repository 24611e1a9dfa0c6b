package io.moraine.server.startup;

import io.moraine.core.CatalogSettings;
import java.nio.file.Path;

/** All that a server is started with. */
public record ServerSettings(
    Path data,
    String host,
    int port,
    CatalogSettings catalog,
    int unpublishedRunsKept,
    int jobsKept) {}
