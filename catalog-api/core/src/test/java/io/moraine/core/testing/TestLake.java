package io.moraine.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.core.Catalog;
import io.moraine.core.CatalogSettings;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.Limits;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.policy.Policies;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.TableFiles;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.storage.RocksStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.requests.CreateTableRequest;

/**
 * A real catalog on RocksDB, with a warehouse on local disk and the namespace {@code db}.
 *
 * <pre>{@code
 * lake.create("main", "orders", TableShape.V2).append(row(1, "a", "old"));
 * lake.branch("etl", "main");
 * lake.table("etl", "orders").delete(MERGE_ON_READ, ids(1));
 * lake.table("main", "orders").append(row(2, "a", "new"));
 * lake.merge("etl", "main");
 * }</pre>
 */
public final class TestLake implements AutoCloseable {
  public static final Caller CALLER = Caller.named("test");

  private static final Name NAMESPACE = Name.of("db");
  private static final long CACHE_BYTES = 32 << 20;

  private final RocksStorage storage;
  private final Catalog catalog;
  private final RowReader reader = new RowReader();
  private final Cache<String, TableMetadata> parsed =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  public TestLake(Path folder) {
    this(folder, Clock.systemUTC());
  }

  public TestLake(Path folder, Clock clock) {

    storage = RocksStorage.open(folder.resolve("store"));
    CatalogSettings settings =
        new CatalogSettings(
            Locations.of(folder.resolve("warehouse")),
            List.of(),
            Map.of(),
            ClientDeletes.REFUSED,
            Limits.DEFAULTS,
            CACHE_BYTES,
            TableFiles.Reach.OWN_FOLDERS);
    catalog = new Catalog(storage, settings, clock);
    if (catalog.revisions().lake("main").find(EntryKind.NAMESPACE, NAMESPACE).isEmpty()) {
      catalog.namespaces().create(on("main"), NAMESPACE, Map.of());
    }
  }

  /** The full name of a table. */
  public static Name name(String table) {
    return NAMESPACE.child(table);
  }

  public static Path pathOf(String location) {
    return Path.of(location.replaceFirst("^file:/+", "/"));
  }

  /** All files in a folder, at any depth, sorted. */
  public static List<Path> filesUnder(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Catalog catalog() {
    return catalog;
  }

  public WriteContext on(String branch) {
    return WriteContext.of(branch, CALLER);
  }

  public void branch(String name, String from) {
    catalog.refs().create(Ref.Kind.BRANCH, name, from, CALLER);
  }

  /** The id of the commit that a revision names now. */
  public String head(String revision) {
    return catalog.revisions().resolve(revision).commit().id().toString();
  }

  public MergeOutcome merge(String source, String target) {
    return merge(MergeOptions.of(source), target);
  }

  public MergeOutcome merge(MergeOptions options, String target) {
    return catalog.merges().merge(on(target), options);
  }

  public TestTable create(String branch, String table, TableShape shape) {
    return create(branch, name(table), shape);
  }

  public TestTable create(String branch, Name table, TableShape shape) {
    CreateTableRequest request =
        CreateTableRequest.builder()
            .withName(table.last())
            .withSchema(shape.schema())
            .withPartitionSpec(shape.spec())
            .setProperties(new HashMap<>(shape.properties()))
            .build();
    catalog.tables().create(on(branch), table, request);
    return table(branch, table);
  }

  public TestTable table(String revision, String table) {
    return table(revision, name(table));
  }

  public TestTable table(String revision, Name table) {
    return new TestTable(this, revision, table);
  }

  public boolean exists(String revision, String table) {
    return catalog.revisions().lake(revision).find(EntryKind.TABLE, name(table)).isPresent();
  }

  public void rename(String branch, String from, String to) {
    catalog.relations().rename(on(branch), EntryKind.TABLE, name(from), name(to));
  }

  public void drop(String branch, String table) {
    catalog.relations().drop(on(branch), EntryKind.TABLE, name(table));
  }

  public Policies.Version applyPolicy(String text) {
    return catalog.policies().apply(catalog.policies().prepare(text, "admin", null, null));
  }

  public RowReader reader() {
    return reader;
  }

  /** A client sees the JSON that is served, and shares no object with the server. */
  TableMetadata parse(MetadataFile<TableMetadata> file) {
    return parsed.get(
        file.location(),
        location -> TableMetadataParser.fromJson(location, new String(file.json(), UTF_8)));
  }

  @Override
  public void close() {
    catalog.close();
    storage.close();
  }
}
