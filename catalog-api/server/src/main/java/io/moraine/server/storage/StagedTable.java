package io.moraine.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.core.access.Access;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.format.storage.TableFolders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The ticket by which an engine reaches the folder of a table that it has yet to commit. No server
 * remembers it, and none signs it. The table's id, which names its folder, is a hash of the ticket
 * and its holder, so nobody can make a ticket for a folder that is there already.
 *
 * @param location null where the catalog allocates it
 * @param paths the properties that name further folders
 */
public record StagedTable(String nonce, @Nullable String location, Map<String, String> paths) {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int NONCE_BYTES = 16;

  public static StagedTable of(CreateTableRequest request) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    return new StagedTable(
        HexFormat.of().formatHex(nonce), request.location(), pathsIn(request.properties()));
  }

  public static StagedTable parse(String ticket) {
    try {
      JsonNode json = JsonUtil.mapper().readTree(Base64.getUrlDecoder().decode(ticket));
      return new StagedTable(
          JsonUtil.getString("nonce", json),
          JsonUtil.getStringOrNull("location", json),
          pathsIn(JsonUtil.getStringMap("paths", json)));
    } catch (IOException | RuntimeException e) {
      throw CatalogException.invalid("This is not the ticket of a staged table");
    }
  }

  private static Map<String, String> pathsIn(Map<String, String> properties) {
    Map<String, String> paths = new TreeMap<>(properties);
    paths.keySet().retainAll(TableFolders.PATH_PROPERTIES);
    return paths;
  }

  /** It has the form of a random UUID. */
  public UUID idFor(Access holder) {
    ByteBuffer hash = ByteBuffer.wrap(SignatureV4.sha256(ticket() + " " + holder.principal()));
    return new UUID((hash.getLong() & ~0xf000L) | 0x4000L, (hash.getLong() >>> 2) | Long.MIN_VALUE);
  }

  /** A request that is allowed when the first one would be, and gets the same folders. */
  public CreateTableRequest asRequest(Name name) {
    return CreateTableRequest.builder()
        .withName(name.last())
        .withSchema(new Schema())
        .withLocation(location)
        .setProperties(new HashMap<>(paths))
        .stageCreate()
        .build();
  }

  /** Safe in a URL. */
  public String ticket() {
    String json =
        JsonUtil.generate(
            out -> {
              out.writeStartObject();
              out.writeStringField("nonce", nonce);
              JsonUtil.writeStringFieldIfPresent("location", location, out);
              JsonUtil.writeStringMap("paths", paths, out);
              out.writeEndObject();
            },
            false);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
  }
}
