package io.moraine.cli.iceberg;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.rest.RESTCatalog;

/** Iceberg's REST client, with a request that it has but does not offer. */
public final class LakeCatalog extends RESTCatalog {
  LakeCatalog() {}

  /** Sets and removes properties in one request, and so in one commit. */
  public void updateNamespace(Namespace name, Map<String, String> updates, Set<String> removals) {
    // Iceberg asks both whether they hold null, which immutable collections refuse to answer.
    sessionCatalog()
        .updateNamespaceMetadata(
            SessionContext.createEmpty(), name, new HashMap<>(updates), new HashSet<>(removals));
  }
}
