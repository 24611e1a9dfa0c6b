package io.moraine.server.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.rest.requests.ImmutableRemoteSignRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

/** What is signed, and how. Nothing is sent. */
class SigningTest {
  private static final S3Address OWN =
      new S3Address(Optional.of(URI.create("http://store.test:9000")), true);
  private static final S3Address AWS = new S3Address(Optional.empty(), false);
  private static final List<Prefix> FOLDER = List.of(new Prefix("lake", "w/t/"));
  private static final Reach REACH =
      new Reach(FOLDER, List.of(new Prefix("lake", "w/old/")), FOLDER, List.of());

  @ParameterizedTest
  @CsvSource({
    "GET, /lake/w/t/a, GET",
    "HEAD, /lake/w/old/a, HEAD",
    "GET, /lake/w/t/a.metadata.json, GET",
    "PUT, /lake/w/t/a%252F..%252Fb?x-id=PutObject, PUT",
    "GET, /lake?list-type=2&prefix=w%2Ft%2F&delimiter=%2F, LIST",
    "POST, /lake/w/t/a?uploads, START_UPLOAD",
    "DELETE, /lake/w/t/a?uploadId=x.1, ABORT_UPLOAD"
  })
  void anEnginesRequestsAreAllowed(String method, String path, S3Operation operation) {
    assertThat(
            S3Operation.allowed(
                parse(OWN, method, "http://store.test:9000" + path, Map.of()), REACH))
        .isEqualTo(operation);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /lake/w/t2/a",
        "GET /lake/w/t",
        "GET /lake2/w/t/a",
        "GET /lake/w/t/../u/a",
        "GET /lake/w/t/%2e%2E%2Fu/a",
        "GET /lake/w/t/..%5Cu",
        "GET /lake/w/t//a",
        "GET /lake/w/t/a%00",
        "GET /lake/w/t/%C0%AE",
        "GET /lake/w/t/a#b",
        "GET /lake%2Fw/t/a",
        "GET /lake/w/t/a?acl",
        "GET /lake/w/t/a?versionId=1",
        "GET /",
        "GET /lake",
        "HEAD /lake",
        "GET /lake?list-type=2&prefix=w/t",
        "GET /lake?list-type=2&prefix=w/old/",
        "GET /lake?list-type=2&prefix=w/t/../",
        "GET /lake?list-type=2&prefix=w/t/&prefix=",
        "GET /lake?list-type=2&prefix=w/t/&versions",
        "PUT /lake/w/old/a",
        "GET /lake?list-type=2&prefix=w/t/&start-after=w/u/0",
        "GET /lake?list-type=2&prefix=w/t/&continuation-token=w/u/0",
        "PUT /lake/w/t/a?tagging",
        "PUT /lake/w/t/a?renameObject",
        "PUT /lake/w/t/1.metadata%2Ejson",
        "PUT /lake/w/t/1.metadata.json?uploadId=&partNumber=1",
        "PUT /lake/w/t/1.metadata.json?uploadId=x&partNumber=",
        "POST /lake/w/t/1.metadata.json.gz?uploadId=x",
        "PUT /lake/w/t/a/",
        "DELETE /lake/w/t/a",
        "DELETE /lake/w/t/a?uploadId=",
        "DELETE /lake/w/t/a?uploadId=x/../..",
        "POST /lake?delete",
        "POST /lake/w/t/a?delete",
        "POST /lake/w/t/a?restore",
        "delete /lake/w/t/a"
      })
  void allOthersAreRefused(String line) {
    String[] words = line.split(" ", 2);
    assertThatThrownBy(
            () ->
                S3Operation.allowed(
                    parse(OWN, words[0], "http://store.test:9000" + words[1], Map.of()), REACH))
        .isInstanceOf(CatalogException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X-Amz-Copy-Source",
        "x-amz-acl",
        "x-amz-grant-read",
        "x-amz-tagging",
        "x-amz-object-lock-mode",
        "x-amz-write-offset-bytes",
        "x-amz-meta-a:b\nx"
      })
  void headersThatDoMoreAreRefused(String header) {
    assertThatThrownBy(
            () ->
                S3Operation.allowed(
                    parse(
                        OWN,
                        "PUT",
                        "http://store.test:9000/lake/w/t/a",
                        Map.of(header, List.of("x"))),
                    REACH))
        .hasMessageContaining("header");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://other.test:9000",
        "http://mystore.test:9000",
        "http://store.test.other.test:9000",
        "http://store.test",
        "https://store.test:9000",
        "http://store.test:9000@other.test",
        "http://me@store.test:9000",
        "https://s3.eu-west-1.amazonaws.com",
        ""
      })
  void aClientCannotChooseTheEndpoint(String origin) {
    assertThatThrownBy(() -> parse(OWN, "GET", origin + "/lake/w/t/a", Map.of()))
        .hasMessageContaining("not to the catalog's S3 endpoint");
  }

  @Test
  void theUrlIsBuiltAgainInTheServersStyle() {
    S3Request inHost =
        parse(
            OWN,
            "GET",
            "http://lake.store.test:9000/w/t/a+%62",
            Map.of("Host", List.of("other.test")));
    assertThat(inHost.url()).hasToString("http://store.test:9000/lake/w/t/a%2Bb");
    assertThat(
            SignatureV4.sign(
                inHost,
                Map.of(),
                AwsSessionCredentialsIdentity.create("a", "b", "c"),
                Instant.EPOCH))
        .containsEntry("host", "store.test:9000");

    S3Request dotted =
        parse(AWS, "GET", "https://a.lake.s3.eu-west-1.amazonaws.com:443/lake/w/t/a", Map.of());
    assertThat(List.of(dotted.bucket(), dotted.key())).containsExactly("a.lake", "lake/w/t/a");
    assertThatThrownBy(
            () -> parse(AWS, "GET", "https://lake.ec2.eu-west-1.amazonaws.com/w/t/a", Map.of()))
        .hasMessageContaining("endpoint");
  }

  @Test
  void theSignatureIsTheSdks() {
    var keys = AwsSessionCredentialsIdentity.create("id", UUID.randomUUID().toString(), "session");
    Instant now = Instant.parse("2026-03-01T09:30:00Z");
    Map<String, List<String>> headers = Map.of("X-Amz-Meta-Note", List.of(" two  words"));
    S3Request request =
        parse(
            AWS,
            "PUT",
            "https://lake.s3.eu-west-1.amazonaws.com/w/t/s%3Da%2520%C3%BC%2A~?uploadId=a%2Bb&partNumber=2",
            headers);

    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(
                sign ->
                    sign.identity(keys)
                        .request(
                            SdkHttpRequest.builder()
                                .method(SdkHttpMethod.PUT)
                                .uri(request.url())
                                .headers(headers)
                                .putHeader("If-None-Match", "*")
                                .build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "eu-west-1")
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false)
                        .putProperty(HttpSigner.SIGNING_CLOCK, Clock.fixed(now, ZoneOffset.UTC)))
            .request();

    assertThat(SignatureV4.sign(request, Map.of("if-none-match", "*"), keys, now))
        .containsEntry("authorization", signed.firstMatchingHeader("Authorization").orElseThrow());
  }

  private static S3Request parse(
      S3Address address, String method, String url, Map<String, List<String>> headers) {
    return S3Request.parse(
        ImmutableRemoteSignRequest.builder()
            .method(method)
            .region("eu-west-1")
            .uri(URI.create(url))
            .headers(headers)
            .build(),
        address);
  }
}
