package io.moraine.versionstore.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.Driver;

/**
 * A JDBC URL, and the terms on which every connection to it is made. The driver quotes URLs in its
 * errors and logs, so it is given the parameters apart, and {@link #toString} leaves them out.
 */
public final class PostgresUrl {
  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:.]+])(?::[0-9]{1,5})?";
  private static final Pattern FORM =
      Pattern.compile(
          "(jdbc:postgresql://%s(?:,%s)*/[^/?&;=@\\s]+)(?:\\?(.*))?".formatted(HOST, HOST));

  /**
   * In seconds. The socket waits longer than a statement may run, as PostgreSQL's own error says
   * more.
   */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "ApplicationName", "moraine",
          "connectTimeout", "5",
          "socketTimeout", "40",
          "tcpKeepAlive", "true",
          // The details of an error quote rows, and some rows hold secrets.
          "logServerErrorDetail", "false");

  /** No setting of the database or the role may weaken these. */
  static final String SESSION =
      """
      do $$ begin
        if pg_is_in_recovery() then
          raise 'it is a standby, whose answers may be stale' using errcode = '25006';
        end if;
        if current_setting('synchronous_commit') <> 'remote_apply' then
          set synchronous_commit = on;
        end if;
        set default_transaction_isolation = 'read committed';
        set statement_timeout = '30s';
        set idle_in_transaction_session_timeout = '30s';
        set tcp_keepalives_idle = 10;
        set tcp_keepalives_interval = 5;
        set tcp_keepalives_count = 3;
      end $$
      """;

  private final String address;
  private final Map<String, String> parameters;

  private PostgresUrl(String address, Map<String, String> parameters) {
    this.address = address;
    this.parameters = parameters;
  }

  /** The text is never repeated in an error, as it may hold a password. */
  public static PostgresUrl parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches() || Driver.parseURL(form.group(1), null) == null) {
      throw new IllegalArgumentException(
          "must have the form jdbc:postgresql://HOST[:PORT]/DATABASE[?user=NAME&...]");
    }
    Map<String, String> parameters = new HashMap<>(DEFAULTS);
    if (form.group(1).contains(",")) {
      parameters.put("targetServerType", "primary");
    }
    Pattern.compile("&")
        .splitAsStream(requireNonNullElse(form.group(2), ""))
        .filter(pair -> !pair.isEmpty())
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> parameters.put(pair[0], pair.length == 1 ? "" : decode(pair[1])));
    // PostgreSQL would quote it, as part of a user's name.
    if (parameters.entrySet().stream()
        .anyMatch(
            pair -> !pair.getKey().endsWith("password") && pair.getValue().contains("password="))) {
      throw new IllegalArgumentException(
          "has a password inside another parameter: put '&' between them");
    }
    return new PostgresUrl(form.group(1), parameters);
  }

  private static String decode(String value) {
    try {
      return URLDecoder.decode(value, UTF_8);
    } catch (IllegalArgumentException e) {
      // Without its cause, which quotes the value.
      throw new IllegalArgumentException("has a parameter with a stray '%': write it as %25");
    }
  }

  public PostgresUrl withPassword(String password) {
    Map<String, String> changed = new HashMap<>(parameters);
    changed.put("password", password);
    return new PostgresUrl(address, changed);
  }

  /** A connection of its own, in auto-commit mode. */
  public Connection connect() throws SQLException {
    Properties properties = new Properties();
    properties.putAll(parameters);
    Connection connection = requireNonNull(new Driver().connect(address, properties));
    try (Statement statement = connection.createStatement()) {
      statement.execute(SESSION);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** The URL with those of its parameters that say where the catalog is, and that are no secret. */
  public String withoutSecrets() {
    String query =
        Stream.of("user", "currentSchema", "sslmode", "sslrootcert")
            .filter(parameters::containsKey)
            .map(
                name -> name + "=" + URLEncoder.encode(requireNonNull(parameters.get(name)), UTF_8))
            .collect(Collectors.joining("&"));
    return query.isEmpty() ? address : address + "?" + query;
  }

  Map<String, String> parameters() {
    return parameters;
  }

  /** What went wrong, on one line. */
  public static String reasonOf(SQLException failure) {
    return String.valueOf(failure.getMessage())
        .split("\\R", 2)[0]
        .replaceFirst("^(ERROR|FATAL): ", "");
  }

  /** Hosts and database, without any parameter. */
  @Override
  public String toString() {
    return address;
  }
}
