package io.moraine.server.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.credentials.CredentialParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** What a reply tells an engine about reaching a table's files. It may hold secrets. */
public final class Offer {
  public static final Offer NONE = new Offer(Map.of(), null, Map.of());

  private final Map<String, String> config;
  private final @Nullable Credential credential;
  private final Map<String, String> signingProperties;

  /**
   * @param credential only one, since Iceberg's Java client refreshes no more
   */
  Offer(
      Map<String, String> config,
      @Nullable Credential credential,
      Map<String, String> signingProperties) {
    this.config = new TreeMap<>(config);
    this.credential = credential;
    this.signingProperties = signingProperties;
  }

  public boolean hasSecrets() {
    return credential != null;
  }

  /** A part of an entity tag that changes with the offer; empty for none. */
  public String version() {
    return config.isEmpty()
        ? ""
        : "-" + HexFormat.of().formatHex(SignatureV4.sha256(config.toString()), 0, 8);
  }

  /** Writes the fields of a {@code LoadTableResult} into an object that is open. */
  public void writeFields(JsonGenerator out) throws IOException {
    JsonUtil.writeStringMap("config", config, out);
    writeCredentials(out);
    if (!signingProperties.isEmpty()) {
      out.writeObjectFieldStart("remote-signing-config");
      JsonUtil.writeStringMap("properties", signingProperties, out);
      out.writeEndObject();
    }
  }

  public void writeCredentials(JsonGenerator out) throws IOException {
    if (credential != null) {
      out.writeArrayFieldStart("storage-credentials");
      CredentialParser.toJson(credential, out);
      out.writeEndArray();
    }
  }
}
