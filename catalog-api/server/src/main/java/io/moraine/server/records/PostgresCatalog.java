package io.moraine.server.records;

import io.moraine.client.backup.BackupHeader;
import io.moraine.core.error.CatalogException;
import io.moraine.format.storage.Locations;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.postgres.PostgresStorage;
import io.moraine.versionstore.postgres.PostgresUrl;
import io.moraine.versionstore.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * One schema of a PostgreSQL database as the home of a catalog: what a data folder is to a single
 * server. While this is open, every other start and restore on that schema waits.
 */
public final class PostgresCatalog implements AutoCloseable {
  /** The tables that are not the relational records' own, and that no backup copies as rows. */
  public static final Set<String> OWN_TABLES =
      Set.of("moraine_catalog", "moraine_leases", PostgresStorage.TABLE);

  private static final String RESTORED = "Made by a restore of Moraine";
  private static final int OLDEST_POSTGRES = 14;
  private static final int RESTORE_CONNECTIONS = 2;

  /** The other server may be migrating a large table. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final String CREATE =
      """
      create table moraine_catalog (
        format_version int not null, warehouse text not null, restoring boolean not null);
      create table moraine_leases (
        name text primary key, holder text not null, expires timestamptz not null)
      """;

  private final PostgresUrl url;
  private final Connection connection;

  /** What a restore writes. */
  public interface Contents {
    void write(Storage storage, Database database) throws IOException;
  }

  private PostgresCatalog(PostgresUrl url) throws SQLException {
    this.url = url;
    connection = connectPatiently();
  }

  /**
   * Makes the tables, or checks them and brings them up to date.
   *
   * @param previousWarehouse if the catalog has this warehouse, it gets the other
   */
  public static PostgresDatabase open(
      PostgresUrl url,
      Migrations migrations,
      String warehouse,
      @Nullable String previousWarehouse) {
    try (PostgresCatalog catalog = new PostgresCatalog(url)) {
      catalog.lock();
      if (!catalog.isInstalled()) {
        catalog.install(VersionStore.FORMAT_VERSION, warehouse, false);
      }
      catalog.checkVersions(migrations);
      catalog.checkWarehouse(warehouse, previousWarehouse);
      return catalog.migrate(migrations);
    } catch (SQLException | FlywayException e) {
      throw PostgresDatabase.failure(url, e);
    }
  }

  /**
   * Fills a schema that holds no catalog. Wherever this is cut off, a server on the schema either
   * refuses to start or finds the contents whole.
   */
  public static void restore(
      PostgresUrl url, BackupHeader backup, Migrations migrations, Contents contents)
      throws IOException {
    try (PostgresCatalog catalog = new PostgresCatalog(url)) {
      catalog.lock();
      if (catalog.isInstalled() && !catalog.isRestoring()) {
        throw CatalogException.invalid(
                "The database %s holds a catalog already, and a restore never overwrites one"
                    .formatted(url))
            .withHint("Create an empty database, and name it with --database.");
      }
      catalog.install(backup.storeVersion(), backup.warehouse(), true);
      try (Storage storage = new PostgresStorage(url, RESTORE_CONNECTIONS)) {
        int schema = backup.schemaVersion();
        contents.write(
            storage, catalog.migrateForRestore(schema == 0 ? migrations : migrations.upTo(schema)));
      }
      catalog.migrateForRestore(migrations);
      catalog.execute("analyze version_store; update moraine_catalog set restoring = false");
    } catch (SQLException | FlywayException e) {
      throw PostgresDatabase.failure(url, e);
    }
  }

  private Connection connectPatiently() throws SQLException {
    Connection made = url.connect();
    try (Statement statement = made.createStatement()) {
      made.setNetworkTimeout(Runnable::run, (int) PATIENCE.plusSeconds(10).toMillis());
      statement.execute("set statement_timeout = " + PATIENCE.toMillis());
      // Flyway holds its lock on a connection that idles while another migrates.
      statement.execute("set idle_in_transaction_session_timeout = " + PATIENCE.toMillis());
      return made;
    } catch (SQLException e) {
      made.close();
      throw e;
    }
  }

  private void lock() throws SQLException {
    if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_POSTGRES) {
      throw new SQLException("Moraine needs PostgreSQL %d or later".formatted(OLDEST_POSTGRES));
    }
    if (!values("show server_encoding").contains("UTF8")) {
      throw new SQLException("its encoding is not UTF8");
    }
    if (values("select 1 where current_schema is not null").isEmpty()) {
      throw new SQLException("the schema does not exist, or this user may not use it");
    }
    execute("select pg_advisory_lock(hashtextextended('moraine ' || current_schema, 0))");
  }

  private boolean isInstalled() throws SQLException {
    return relations("r").contains("moraine_catalog");
  }

  private boolean isRestoring() throws SQLException {
    return !values("select 1 from moraine_catalog where restoring").isEmpty();
  }

  /** In one transaction, which also removes what a restore has left unfinished. */
  private void install(int formatVersion, String warehouse, boolean isRestore) throws SQLException {
    connection.setAutoCommit(false);
    if (isInstalled()) {
      PostgresStorage.uninstall(connection);
      execute("drop table if exists " + String.join(", ", OWN_TABLES));
      List<String> restored =
          values(
              "select quote_ident(relname) from pg_class where obj_description(oid, 'pg_class') ="
                  + " ?",
              RESTORED);
      for (String table : relations("r").stream().filter(restored::contains).toList()) {
        execute("drop table " + table + " cascade");
      }
      for (String sequence : relations("S").stream().filter(restored::contains).toList()) {
        execute("drop sequence " + sequence);
      }
    }
    List<String> foreign = relations("rpS");
    if (!foreign.isEmpty()) {
      throw CatalogException.invalid(
              "The database %s holds %s, which is not Moraine's".formatted(url, foreign.get(0)))
          .withHint(
              "Use an empty database, or an empty schema with ?currentSchema=NAME in the URL.");
    }
    execute(CREATE);
    PostgresStorage.install(connection);
    execute("insert into moraine_catalog values (?, ?, ?)", formatVersion, warehouse, isRestore);
    connection.setAutoCommit(true);
  }

  private void checkVersions(Migrations migrations) throws SQLException {
    int format = Integer.parseInt(values("select format_version from moraine_catalog").get(0));
    if (format > VersionStore.FORMAT_VERSION) {
      throw newer("format", format, VersionStore.FORMAT_VERSION);
    }
    if (isRestoring()) {
      throw CatalogException.invalid(
              "The database %s holds a restore that did not finish".formatted(url))
          .withHint("Run `moraine admin restore` again, or use another database.");
    }
    if (storedSchema() > migrations.latest()) {
      throw newer("schema", storedSchema(), migrations.latest());
    }
  }

  private CatalogException newer(String what, int found, int known) {
    return CatalogException.invalid(
            "The database %s is from a newer Moraine: it has %s %d, and this version reads up to %d"
                .formatted(url, what, found, known))
        .withHint("Upgrade Moraine. The database was not changed.");
  }

  private int storedSchema() throws SQLException {
    return relations("r").contains("flyway_schema_history")
        ? Integer.parseInt(
            values("select coalesce(max(version::int), 0) from flyway_schema_history").get(0))
        : 0;
  }

  /** A server with another warehouse could not read the others' tables, nor they its own. */
  private void checkWarehouse(String warehouse, @Nullable String previous) throws SQLException {
    String stored = values("select warehouse from moraine_catalog").get(0);
    if (stored.equals(warehouse)) {
      if (Locations.isLocal(warehouse) && isEmptyHere(warehouse) && hasLiveServer()) {
        throw CatalogException.invalid(
                "The warehouse %s is empty on this machine, though another server is using it"
                    .formatted(warehouse))
            .withHint("Mount the same folder on every machine, or use a bucket.");
      }
      return;
    }
    if (!stored.equals(previous)) {
      throw CatalogException.invalid(
              "The catalog in %s has the warehouse %s, not %s".formatted(url, stored, warehouse))
          .withHint(
              "Give every server the same --warehouse. To change it, stop them all, and start one"
                  + " with --previous-warehouse and --allow-location for the old one.");
    }
    if (hasLiveServer()) {
      throw CatalogException.invalid(
              "The warehouse cannot change while a server uses %s".formatted(stored))
          .withHint(
              "Stop every server first. One that was killed counts until its lease has run out.");
    }
    execute("update moraine_catalog set warehouse = ?", warehouse);
  }

  private boolean hasLiveServer() throws SQLException {
    return !values("select 1 from moraine_leases where expires > now()").isEmpty();
  }

  /** A server marks the warehouse before it takes its lease. */
  private static boolean isEmptyHere(String folder) {
    String[] names = new File(folder.substring("file://".length())).list();
    return names == null || names.length == 0;
  }

  private PostgresDatabase migrate(Migrations migrations) throws SQLException {
    if (storedSchema() < migrations.latest()) {
      // Without a baseline, Flyway would refuse a schema that has this class's tables.
      migrations
          .flyway(new Connections())
          .baselineOnMigrate(true)
          .baselineVersion("0")
          .load()
          .migrate();
    }
    return new PostgresDatabase(url, migrations.latest());
  }

  /** Marks what it makes, which is all that a repeat of the restore may drop. */
  private PostgresDatabase migrateForRestore(Migrations migrations) throws SQLException {
    try {
      return migrate(migrations);
    } finally {
      for (String table : relations("r")) {
        execute("comment on table %s is '%s'".formatted(table, RESTORED));
      }
      for (String sequence : relations("S")) {
        execute("comment on sequence %s is '%s'".formatted(sequence, RESTORED));
      }
    }
  }

  /** The quoted names of the schema's relations of some kinds, but for those of extensions. */
  private List<String> relations(String kinds) throws SQLException {
    return values(
        """
        select quote_ident(relname) from pg_class c
        where relnamespace = (select oid from pg_namespace where nspname = current_schema)
          and strpos(?, relkind::text) > 0
          and not exists (select from pg_depend where objid = c.oid and deptype = 'e')
        order by relname
        """,
        kinds);
  }

  private void execute(String sql, Object... arguments) throws SQLException {
    try (PreparedStatement statement = prepare(sql, arguments)) {
      statement.execute();
    }
  }

  private List<String> values(String sql, Object... arguments) throws SQLException {
    List<String> found = new ArrayList<>();
    try (PreparedStatement query = prepare(sql, arguments);
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        found.add(rows.getString(1));
      }
    }
    return found;
  }

  private PreparedStatement prepare(String sql, Object... arguments) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, arguments[i]);
    }
    return statement;
  }

  /** The lock ends with the connection. */
  @Override
  public void close() throws SQLException {
    connection.close();
  }

  @SuppressWarnings("serial") // It is never stored.
  private final class Connections extends PGSimpleDataSource {
    @Override
    public Connection getConnection() throws SQLException {
      return connectPatiently();
    }
  }
}
