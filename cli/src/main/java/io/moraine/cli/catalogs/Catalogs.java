package io.moraine.cli.catalogs;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Words;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import io.moraine.format.transfer.HadoopFolder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTCatalog;

/** Opens a catalog of the kind that its address says. */
public final class Catalogs {
  private static final Pattern JDBC_URL = Pattern.compile("jdbc:.*");
  private static final Pattern SCHEME = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]+:/");

  private Catalogs() {}

  /**
   * Reading leaves a catalog exactly as it is. Writing may set up one that is new, and a rehearsal
   * of it must not.
   */
  public enum Use {
    READ,
    REHEARSE,
    WRITE
  }

  /**
   * Connects.
   *
   * @param io the properties with which this process reaches S3
   */
  public static OtherCatalog open(
      String address, Map<String, String> properties, Map<String, String> io, Use use) {
    Map<String, String> settings = new HashMap<>(io);
    settings.put(CatalogProperties.FILE_IO_IMPL, EngineFileIO.class.getName());
    settings.putAll(properties);
    settings.put(CatalogProperties.URI, address);
    try {
      if (address.matches("(?is)https?://.*")) {
        requireNoUser(address);
        settings.put("rest-metrics-reporting-enabled", "false");
        var rest = new RESTCatalog();
        rest.initialize("other", settings);
        String warehouse = properties.get(CatalogProperties.WAREHOUSE_LOCATION);
        return new ServedCatalog(
            label(address) + (warehouse == null ? "" : " (" + warehouse + ")"), rest, io);
      }
      if (address.startsWith("jdbc:")) {
        return JdbcCatalogs.open(address, settings, io, use);
      }
    } catch (Failure e) {
      throw e;
    } catch (RuntimeException e) {
      throw unreachable(address, e);
    }
    if (address.matches("(?s)(sqlite|postgresql|mysql)(\\+\\w+)?://.*")) {
      throw Failure.usage(
          "A database is named by its JDBC URL",
          "For example: jdbc:sqlite:catalog.db, or jdbc:postgresql://host/database");
    }
    if (address.startsWith("thrift:")) {
      throw Failure.usage(
          "A Hive Metastore cannot be reached through Thrift",
          "Give the URL of its Iceberg REST endpoint.");
    }
    return new FolderCatalog(new HadoopFolder(location(address), io));
  }

  /** A folder as the user typed it, which may be relative. */
  public static String location(String typed) {
    if (typed.isEmpty()) {
      throw Failure.usage("The folder is empty text", "Give a path, or s3://bucket/key.");
    }
    return SCHEME.matcher(typed).find() ? Locations.normalize(typed) : Locations.of(Path.of(typed));
  }

  /** An address without its user and parameters, either of which may hold a password. */
  public static String label(String address) {
    return address
        .replaceFirst("(?s)[?;].*", "")
        .replaceFirst("(?s)//.*@", "//")
        .replaceFirst("(?s):[^:/]+/[^/]*@", ":@")
        .replaceFirst("/+$", "");
  }

  public static void requireNoUser(String url) {
    if (url.matches("(?s)[^/]*//[^/]*@.*")) {
      throw Failure.usage(
          "The URL holds a user", "Give credentials with --property or --properties.");
    }
  }

  /** Does work with another catalog, so that its failures are not taken for this catalog's. */
  public static <T> T using(String address, Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure | DataException | WarehouseException | LocationRefusedException e) {
      throw e;
    } catch (RuntimeException e) {
      throw unreachable(address, e);
    }
  }

  public static Failure unreachable(String address, Exception failure) {
    return new Failure(
        "OTHER_CATALOG",
        "Cannot use the catalog at %s: %s"
            .formatted(label(address), reason(failure).replace(address, label(address))),
        address.matches("(?s).*/api/v[12]/?") && failure instanceof RESTException
            ? "For Nessie's own API, use `moraine import nessie`."
            : "Check its address, and give its settings and credentials with --property.");
  }

  /** One line from a library's failure, with the cause that such messages tend to leave out. */
  public static String reason(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String own = firstLine(failure);
    return own.contains(firstLine(root)) || failure instanceof WarehouseException
        ? own
        : own + ": " + firstLine(root);
  }

  /** Iceberg's JDBC client quotes its whole URL, which may hold a password. */
  private static String firstLine(Throwable failure) {
    String line =
        Words.subject(requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName()));
    return Words.shortened(
        JDBC_URL.matcher(line).replaceAll(url -> Matcher.quoteReplacement(label(url.group()))),
        500);
  }
}
