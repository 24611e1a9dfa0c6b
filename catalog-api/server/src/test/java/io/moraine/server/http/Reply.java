package io.moraine.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.restassured.response.Response;

/** An answer, and the checks that tests make on it. */
public record Reply(Response response) {
  public int status() {
    return response.statusCode();
  }

  public String text() {
    return new String(response.asByteArray(), UTF_8);
  }

  public String header(String name) {
    return response.header(name);
  }

  public JsonNode json() {
    return Json.parse(text());
  }

  /** The value at a JSON pointer, as text. */
  public String at(String pointer) {
    JsonNode value = json().at(pointer);
    assertThat(value.isMissingNode()).as("%s is missing in %s", pointer, text()).isFalse();
    return value.isContainerNode() ? value.toString().replace('"', '\'') : value.asText();
  }

  @CanIgnoreReturnValue
  public Reply expect(int status) {
    assertThat(status()).as(text()).isEqualTo(status);
    return this;
  }

  /** Expects an error in Iceberg's shape. */
  @CanIgnoreReturnValue
  public Reply expect(int status, String type) {
    assertThat(expectIcebergError(status).at("/error/type")).as(text()).isEqualTo(type);
    return this;
  }

  @CanIgnoreReturnValue
  public Reply expectIcebergError(int status) {
    expect(status);
    assertThat(response.contentType()).startsWith("application/json");
    assertThat(json().path("error").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("message", "type", "code");
    assertThat(at("/error/code")).isEqualTo(String.valueOf(status));
    assertThat(at("/error/message")).isNotBlank();
    return this;
  }

  /** Expects an error in the shape of {@code /api/v1}. */
  @CanIgnoreReturnValue
  public Reply expectCode(int status, String code) {
    expect(status);
    assertThat(response.contentType()).startsWith("application/json");
    assertThat(at("/code")).as(text()).isEqualTo(code);
    assertThat(at("/message")).isNotBlank();
    return this;
  }

  @CanIgnoreReturnValue
  public Reply saying(String words) {
    assertThat(text()).contains(words);
    return this;
  }
}
