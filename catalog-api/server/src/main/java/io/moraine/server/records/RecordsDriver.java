package io.moraine.server.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.versionstore.postgres.PostgresUrl;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's driver, which hands the URLs of an embedded database to H2. */
public final class RecordsDriver extends org.postgresql.Driver {
  private static final String EMBEDDED = "jdbc:moraine:";
  private static final String H2_SETTINGS =
      ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH"
          + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;LOCK_TIMEOUT=10000";

  private static final String SHARED = "jdbc:moraine-shared:";
  private static final Map<String, PostgresUrl> STAND_INS = new ConcurrentHashMap<>();

  /**
   * A URL that leads to the same database, and keeps the password out of Quarkus's configuration.
   */
  static String standInFor(PostgresUrl url) {
    String standIn = SHARED + UUID.randomUUID();
    STAND_INS.put(standIn, url);
    return standIn;
  }

  /** The path is encoded, since Quarkus would expand a {@code $} in it. */
  static String embeddedUrl(Path database) {
    // Every write is synced, so the space of older versions can soon be used again.
    String settings = ";IFEXISTS=TRUE;CACHE_SIZE=4096;RETENTION_TIME=1000";
    return EMBEDDED + URLEncoder.encode(h2Url(database) + settings, UTF_8);
  }

  static String h2Url(Path database) {
    return "jdbc:h2:file:" + database + H2_SETTINGS;
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(EMBEDDED) || STAND_INS.containsKey(url);
  }

  @Override
  public @Nullable Connection connect(String url, Properties properties) throws SQLException {
    if (url.startsWith(EMBEDDED)) {
      return connectEmbedded(url);
    }
    PostgresUrl shared = STAND_INS.get(url);
    return shared == null ? null : shared.connect();
  }

  static Connection connectEmbedded(String url) throws SQLException {
    return h2(URLDecoder.decode(url.substring(EMBEDDED.length()), UTF_8)).getConnection();
  }

  static DataSource h2(String url) {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL(url);
    return source;
  }
}
