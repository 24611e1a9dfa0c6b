package io.moraine.server.storage;

import static java.util.Objects.requireNonNull;

import io.moraine.core.CatalogSettings;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.storage.Locations;
import io.moraine.server.startup.ServerSettings;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.requests.RemoteSignRequest;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

/** Lends engines the server's access to S3, one table at a time. */
@Singleton
public final class StorageAccess {
  private final List<Delegation> modes;
  private final @Nullable S3Store store;
  private final @Nullable Sessions sessions;
  private final SafeFolders folders;

  /**
   * A signed request.
   *
   * @param isReusable whether the client may send it again without asking
   */
  public record Signed(URI url, Map<String, String> headers, boolean isReusable) {}

  StorageAccess(ServerSettings settings) {
    CatalogSettings catalog = settings.catalog();
    modes = settings.storageAccess().modes();
    store = modes.isEmpty() ? null : new S3Store(catalog.ioProperties());
    sessions =
        modes.contains(Delegation.VENDED_CREDENTIALS)
            ? new Sessions(settings.storageAccess(), store())
            : null;
    folders =
        new SafeFolders(
            Stream.concat(Stream.of(catalog.warehouse()), catalog.allowedLocations().stream())
                .toList(),
            folder -> store().subfolders(folder));
  }

  public boolean isOn(Delegation mode) {
    return modes.contains(mode);
  }

  /** Those of a client's modes that are on, the preferred first. */
  public List<Delegation> agreed(List<Delegation> accepted) {
    return modes.stream().filter(accepted::contains).toList();
  }

  /**
   * By the first mode that reaches any of the table's own folders; the engine may have keys too.
   */
  public Offer offer(List<Delegation> agreed, Subject table) {
    Reach reach = folders.reach(table.folders(), table.use());
    for (Delegation mode : agreed) {
      if (mode == Delegation.REMOTE_SIGNING && !reach.own().isEmpty()) {
        return signing(table);
      } else if (mode == Delegation.VENDED_CREDENTIALS
          && !SessionPolicy.expressible(reach).own().isEmpty()) {
        return credentials(table);
      }
    }
    return Offer.NONE;
  }

  public Offer credentials(Subject table) {
    require(Delegation.VENDED_CREDENTIALS);
    Reach reach = SessionPolicy.expressible(folders.reach(table.folders(), table.use()));
    if (reach.own().isEmpty()) {
      throw reach.refusal("No credentials are vended for this table");
    }
    Map<String, String> config = sharedConfig();
    config.putAll(requireNonNull(sessions).open(table.access().principal(), reach));
    config.put("client.refresh-credentials-endpoint", table.route("credentials"));
    return new Offer(
        config,
        ImmutableCredential.builder().prefix(commonStart(reach.readable())).config(config).build(),
        Map.of());
  }

  private Offer signing(Subject table) {
    Map<String, String> config = sharedConfig();
    config.put("s3.remote-signing-enabled", "true");
    // For PyIceberg, which signs only through fsspec, and Java clients that know no default route.
    config.put("s3.signer", "S3V4RestSigner");
    config.put("py-io-impl", "pyiceberg.io.fsspec.FsspecFileIO");
    config.put("s3.signer.endpoint", table.route("sign"));
    return new Offer(
        config,
        null,
        table.ticket().map(ticket -> Map.of(Subject.TICKET, ticket)).orElse(Map.of()));
  }

  private Map<String, String> sharedConfig() {
    Map<String, String> config = new HashMap<>();
    config.put("client.region", store().region().id());
    store().endpoint().ifPresent(url -> config.put("s3.endpoint", url.toString()));
    // Java engines then skip the clean-up that would be refused.
    config.put("s3.delete-enabled", "false");
    return config;
  }

  public Signed sign(Subject table, RemoteSignRequest asked) {
    require(Delegation.REMOTE_SIGNING);
    S3Request request = S3Request.parse(asked, store().address());
    S3Operation operation =
        S3Operation.allowed(request, folders.reach(table.folders(), table.use()));
    return new Signed(
        request.url(),
        SignatureV4.sign(request, conditions(request, operation), keys(), Instant.now()),
        operation.readsFile());
  }

  /** The headers that keep a write from replacing a file, or from becoming a copy. */
  private Map<String, String> conditions(S3Request request, S3Operation operation) {
    if (!operation.makesFile() && operation != S3Operation.UPLOAD_PART) {
      return Map.of();
    }
    S3Store.Sight sight = store().look(request.bucket(), request.key());
    if (sight == S3Store.Sight.FILE) {
      throw S3Request.refused(
          "s3://%s/%s exists, and files are never replaced"
              .formatted(request.bucket(), request.key()));
    }
    Map<String, String> headers = new HashMap<>();
    if (operation == S3Operation.PUT || operation == S3Operation.COMPLETE_UPLOAD) {
      // A signature holds for minutes, in which the file may be written and committed.
      headers.put("if-none-match", "*");
    }
    if (sight == S3Store.Sight.NOTHING_IN_SEAWEEDFS) {
      // Signed as empty, it cannot be added later. Other stores may refuse an empty one.
      headers.put("x-amz-copy-source", "");
    }
    return headers;
  }

  /** Whether a folder that was allocated to a staged table has become a table's since. */
  public boolean isCommitted(String folder) {
    return store != null
        && Prefix.of(Locations.normalize(folder)).filter(store::hasMetadata).isPresent();
  }

  private AwsCredentialsIdentity keys() {
    try {
      return store().keys().resolveIdentity().join();
    } catch (SdkException | CompletionException e) {
      throw new CatalogException(
          ErrorCode.STORAGE_FAILURE, "The server has no keys to sign with: " + e.getMessage());
    }
  }

  /** Throws unless the mode is on. */
  public void require(Delegation mode) {
    if (!isOn(mode)) {
      throw CatalogException.invalid("This server does not offer " + mode)
          .withHint("Its flag --storage-access turns that on.");
    }
  }

  private static String commonStart(List<Prefix> folders) {
    String start = folders.get(0).toString();
    for (Prefix folder : folders) {
      while (!folder.toString().startsWith(start)) {
        start = start.substring(0, start.lastIndexOf('/', start.length() - 2) + 1);
      }
    }
    return start;
  }

  private S3Store store() {
    return requireNonNull(store);
  }

  @PreDestroy
  void close() {
    if (sessions != null) {
      sessions.close();
    }
    if (store != null) {
      store.close();
    }
  }
}
