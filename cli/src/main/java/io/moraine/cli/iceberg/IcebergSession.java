package io.moraine.cli.iceberg;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.Entry;
import io.moraine.client.api.RefType;
import io.moraine.format.storage.EngineFileIO;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** One command's use of the Iceberg catalog. Each revision is read at one commit throughout. */
public final class IcebergSession {
  private final Context context;
  private final Map<String, String> ioProperties;
  private final Map<String, String> commits = new HashMap<>();
  private final List<RESTCatalog> opened = new ArrayList<>();
  private @Nullable RESTCatalog reader;

  private IcebergSession(Context context, StorageOptions storage) {
    this.context = context;
    this.ioProperties = storage.properties(context.environment());
  }

  /** Does the work, and turns what Iceberg and the format module throw into a {@link Failure}. */
  public static void run(Context context, StorageOptions storage, Consumer<IcebergSession> work) {
    var session = new IcebergSession(context, storage);
    try {
      work.accept(session);
    } catch (RuntimeException e) {
      throw IcebergFailures.explain(e);
    } finally {
      session.opened.forEach(IcebergSession::close);
      if (!session.opened.isEmpty()) {
        SessionAuth.forget(context.credentials());
      }
    }
  }

  /** The commit that a revision named when it was first asked for. */
  public String commitOf(String revision) {
    return commits.computeIfAbsent(revision, key -> context.client().commit(key).id());
  }

  /** A table to read. {@code NAME@REV} overrides the revision. */
  public Table read(String revision, TableIdentifier name) {
    int at = name.name().indexOf('@');
    if (at > 0) {
      return read(
          context.revision(name.name().substring(at + 1)),
          TableIdentifier.of(name.namespace(), name.name().substring(0, at)));
    }
    String commit = commitOf(revision);
    if (reader == null) {
      reader = open(Map.of());
    }
    try {
      return reader.loadTable(TableIdentifier.of(name.namespace(), name.name() + "@" + commit));
    } catch (NoSuchTableException e) {
      throw whyMissing(revision, name);
    } catch (ForbiddenException e) {
      // This denial names the commit. The one for the revision as typed names the grant to ask for.
      context.client().describe(revision, Identifiers.text(name));
      throw e;
    }
  }

  /** Fails with the server's own error, which suggests similar names, unless it is a view. */
  public Failure whyMissing(String revision, TableIdentifier name) {
    Entry found = context.client().describe(revision, Identifiers.text(name)).entry();
    return found.kind().equals("view")
        ? new Failure(
            "TABLE_NOT_FOUND",
            found.name() + " is a view, whose SQL is written for another engine",
            "See it with " + context.suggest("describe", found.name()))
        : new Failure("BRANCH_MOVED", found.name() + " was created just now", "Try again.");
  }

  /** The current ref, which must be a branch that takes writes. */
  public String branch() {
    String name = context.currentRef().name();
    if (context.findRef(name).filter(ref -> ref.type() == RefType.BRANCH).isEmpty()) {
      commitOf(name);
      throw new Failure(
          "READ_ONLY_REVISION",
          name + " is not a branch, so it is read-only",
          "Make a branch there: " + context.suggest("switch", "-c", "NAME", name));
    }
    // The server would refuse too, but only after all files were written.
    if (!context.client().policies().protection(name).directWrites()) {
      throw new Failure(
          "BRANCH_PROTECTED",
          name + " is protected: only merges move it",
          "Write on a branch of your own, and merge that: "
              + context.suggest("switch", "-c", "NAME", name));
    }
    return name;
  }

  /**
   * The catalog of the current branch. A table that it creates gets its missing namespaces in the
   * same commit.
   *
   * @param message replaces the generated message of each commit
   */
  public LakeCatalog writer(@Nullable String message) {
    Map<String, String> settings = new HashMap<>();
    settings.put(CatalogProperties.WAREHOUSE_LOCATION, branch());
    settings.put("header." + ApiHeaders.CREATE_NAMESPACES, "true");
    settings.put("header." + ApiHeaders.AUTHOR, ApiHeaders.encode(context.environment().author()));
    if (message != null) {
      settings.put("header." + ApiHeaders.MESSAGE, ApiHeaders.encode(message));
    }
    return open(settings);
  }

  /** The catalog as a revision has it, to read. */
  public LakeCatalog catalogAt(String revision) {
    return open(Map.of(CatalogProperties.WAREHOUSE_LOCATION, commitOf(revision)));
  }

  private LakeCatalog open(Map<String, String> settings) {
    Map<String, String> properties = new HashMap<>(ioProperties);
    properties.put(
        CatalogProperties.URI, context.url().toString().replaceAll("/+$", "") + "/iceberg");
    properties.put(CatalogProperties.FILE_IO_IMPL, EngineFileIO.class.getName());
    properties.put("rest-metrics-reporting-enabled", "false");
    if (!ioProperties.containsKey("s3.access-key-id")) {
      properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials,remote-signing");
    }
    properties.putAll(SessionAuth.register(context.credentials()));
    properties.putAll(settings);
    var catalog = new LakeCatalog();
    catalog.initialize("moraine", properties);
    opened.add(catalog);
    return catalog;
  }

  private static void close(RESTCatalog catalog) {
    try {
      catalog.close();
    } catch (IOException e) {
      // Only idle connections are left, and the command's outcome is settled.
    }
  }
}
