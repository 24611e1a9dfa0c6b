package io.moraine.server.iceberg;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.client.api.ApiHeaders;
import io.moraine.core.access.Access;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.revision.Paging;
import io.moraine.core.write.IdempotencyKey;
import io.moraine.core.write.WriteContext;
import io.moraine.server.http.Callers;
import io.moraine.server.http.PercentEncoding;
import io.moraine.server.http.RequestBodies;
import io.moraine.server.storage.Delegation;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * One request to {@code /iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}} or a part of
 * that path. It decodes the path itself, as Iceberg's clients encode names in their own ways.
 */
final class IcebergCall {
  private static final int PREFIX_SEGMENT = 3;
  private static final int NAMESPACE_SEGMENT = 5;
  private static final int NAME_SEGMENT = 7;
  private static final int PLAN_ID_SEGMENT = 9;
  private static final int DEFAULT_PAGE_SIZE = 1000;
  private static final Pattern IDEMPOTENCY_KEY = Pattern.compile("[!-~]{1,255}");

  private final RoutingContext http;
  private final String[] segments;
  private final byte[] bytes;
  private final @Nullable ObjectNode body;

  private IcebergCall(RoutingContext http, byte[] bytes, @Nullable ObjectNode body) {
    this.http = http;
    this.segments = http.normalizedPath().split("/", -1);
    this.bytes = bytes;
    this.body = body;
  }

  static IcebergCall of(RoutingContext http) {
    return new IcebergCall(http, new byte[0], null);
  }

  static IcebergCall of(RoutingContext http, RequestBodies bodies, InputStream body) {
    byte[] bytes = bodies.bytes(http, body);
    return new IcebergCall(http, bytes, bodies.object(bytes));
  }

  Access access() {
    return Callers.accessOf(http);
  }

  String revision() {
    return Prefixes.revisionOf(segments[PREFIX_SEGMENT]);
  }

  Name namespace() {
    return splitNamespace(decoded(NAMESPACE_SEGMENT));
  }

  Name name() {
    return namespace().child(decoded(NAME_SEGMENT));
  }

  RoutingContext http() {
    return http;
  }

  String planId() {
    return decoded(PLAN_ID_SEGMENT);
  }

  /** The path of a table on this revision, relative to the catalog's URI. */
  String pathOf(Name table) {
    return "v1/%s/namespaces/%s/tables/%s"
        .formatted(
            Prefixes.of(revision()),
            SdkHttpUtils.urlEncode(String.join("\u001f", table.parent().parts())),
            SdkHttpUtils.urlEncode(table.last()));
  }

  /** The kinds of storage access that the client can use. */
  List<Delegation> delegations() {
    return Delegation.listedIn(
        String.join(",", http.request().headers().getAll("X-Iceberg-Access-Delegation")));
  }

  ObjectNode json() {
    return requireNonNull(body);
  }

  Optional<String> query(String name) {
    return Optional.ofNullable(http.request().params(true).get(name));
  }

  <T extends RESTRequest> T body(Class<T> type) {
    return IcebergJson.parse(requireNonNull(body), type);
  }

  /** Iceberg's parser would take a misspelt {@code updates} for a commit that changes nothing. */
  UpdateTableRequest commitBody() {
    requireUpdates(requireNonNull(body));
    return body(UpdateTableRequest.class);
  }

  CommitTransactionRequest transactionBody() {
    requireNonNull(body).path("table-changes").forEach(IcebergCall::requireUpdates);
    return body(CommitTransactionRequest.class);
  }

  private static void requireUpdates(JsonNode commit) {
    if (!commit.path("updates").isArray()
        || (commit.hasNonNull("requirements") && !commit.get("requirements").isArray())) {
      throw CatalogException.invalid(
          "A commit needs a list of updates, and its requirements must be a list");
    }
  }

  WriteContext context() {
    return new WriteContext(
        revision(),
        Callers.of(http),
        Callers.header(http, ApiHeaders.MESSAGE).orElse(null),
        idempotencyKey(),
        Callers.header(http, ApiHeaders.CREATE_NAMESPACES)
            .filter("true"::equalsIgnoreCase)
            .isPresent());
  }

  /** The spec wants everything in one reply unless {@code pageToken} is sent, if only empty. */
  Paging paging() {
    Optional<String> size = query("pageSize");
    if (size.filter(text -> !text.matches("0*[1-9][0-9]{0,8}")).isPresent()) {
      throw CatalogException.invalid("pageSize must be a positive number");
    }
    return query("pageToken")
        .map(token -> new Paging(size.map(Integer::valueOf).orElse(DEFAULT_PAGE_SIZE), token))
        .orElse(Paging.ALL);
  }

  static Name splitNamespace(String joined) {
    return Name.of(joined.split("\u001f", -1));
  }

  static Name nameOf(TableIdentifier identifier) {
    return Name.of(identifier.namespace().levels()).child(identifier.name());
  }

  static Namespace toNamespace(Name name) {
    return Namespace.of(name.parts().toArray(String[]::new));
  }

  static Response identifiers(Paging.Result<Entry> page) {
    List<TableIdentifier> identifiers =
        page.items().stream()
            .map(
                entry ->
                    TableIdentifier.of(toNamespace(entry.name().parent()), entry.name().last()))
            .toList();
    return IcebergJson.ok(
        ListTablesResponse.builder().addAll(identifiers).nextPageToken(page.nextToken()).build());
  }

  /** A plus is a space: Java clients up to 1.11 send it so, and all send a real plus as %2B. */
  private String decoded(int segment) {
    return PercentEncoding.decode(segments[segment].replace('+', ' '), '%')
        .orElseThrow(() -> CatalogException.invalid("The path is not percent-encoded UTF-8"));
  }

  private @Nullable IdempotencyKey idempotencyKey() {
    String key = http.request().getHeader("Idempotency-Key");
    if (key == null) {
      return null;
    }
    if (!IDEMPOTENCY_KEY.matcher(key).matches()) {
      throw CatalogException.invalid(
          "An Idempotency-Key is a UUID, or up to 255 visible ASCII characters");
    }
    Bytes request =
        new Encoder()
            .text(http.request().method().name())
            .text(http.normalizedPath())
            .hash(Hash.of(Bytes.wrap(bytes)))
            .optional(access().principal(), Encoder::text)
            .toBytes();
    return new IdempotencyKey(key, Hash.of(request));
  }
}
