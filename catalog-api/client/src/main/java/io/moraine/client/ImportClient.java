package io.moraine.client;

import com.fasterxml.jackson.core.type.TypeReference;
import io.moraine.client.api.ImportCheck;
import io.moraine.client.api.ImportCheckRequest;
import io.moraine.client.api.ImportChecks;
import io.moraine.client.api.ImportEntry;
import io.moraine.client.api.ImportRequest;
import io.moraine.client.api.ImportResult;
import java.util.List;

/**
 * Takes in the tables of other Iceberg catalogs. Both requests need the grant to write anywhere.
 */
public final class ImportClient {
  /** The commit property that names the catalog from which a commit imported. */
  public static final String SOURCE = "imported-from";

  /** The commit property that names the source's commit whose state a commit has. */
  public static final String SOURCE_COMMIT = "imported-commit";

  /** The commit property with what it lacks of that state, a name on each line. */
  public static final String LEFT_OUT = "import-left-out";

  private final Transport transport;

  ImportClient(Transport transport) {
    this.transport = transport;
  }

  /** Reads the entries' manifests, which {@link #run} does not. It takes as long as that does. */
  public List<ImportCheck> check(List<ImportEntry> entries) {
    return transport
        .post(
            "import-checks", new ImportCheckRequest(entries), new TypeReference<ImportChecks>() {})
        .checks();
  }

  /** Imports all entries, or fails if one is refused. A dry run names all that would be. */
  public ImportResult run(ImportRequest request) {
    return transport.post("imports", request, new TypeReference<>() {});
  }
}
