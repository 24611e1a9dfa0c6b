package io.moraine.server.storage;

import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessRefused;
import static io.moraine.fuzz.Oracles.unlessThrown;

import io.moraine.core.error.ErrorCode;
import io.moraine.fuzz.Target;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.rest.requests.ImmutableRemoteSignRequest;
import org.apache.iceberg.rest.requests.RemoteSignRequest;

/**
 * What engines send to reach storage: URLs to sign, and the tickets of staged tables. Nothing is
 * sent.
 */
public final class SigningTargets {
  private SigningTargets() {}

  public static Target all() {
    StagedTable staged =
        new StagedTable("00ff", "s3://lake/t", Map.of("write.data.path", "s3://lake/größe"));
    return Target.anyOf(
        List.of(
            urls(
                new S3Address(Optional.of(URI.create("http://s3.example:9000/base")), true),
                "http://s3.example:9000/base/lake/t/a%3D1/f.parquet?uploadId=x%2B&partNumber=2"),
            urls(
                new S3Address(Optional.empty(), false),
                "https://lake.s3.eu-west-1.amazonaws.com/?list-type=2&prefix=t%2F"),
            new Target(
                List.of(Base64.getUrlDecoder().decode(staged.ticket())), SigningTargets::ticket)));
  }

  private static Target urls(S3Address address, String seed) {
    return Target.ofText(
        Stream.of(seed),
        text -> {
          Optional<S3Request> checked =
              unlessThrown(IllegalArgumentException.class, () -> URI.create(text))
                  .flatMap(url -> parse(url, address));
          checked.ifPresent(
              request ->
                  expectEqual(
                      parse(request.url(), address), checked, "The request that is signed"));
          return checked.isPresent();
        });
  }

  private static Optional<S3Request> parse(URI url, S3Address address) {
    RemoteSignRequest request =
        ImmutableRemoteSignRequest.builder().method("GET").region("eu-west-1").uri(url).build();
    return unlessRefused(
        () -> S3Request.parse(request, address),
        ErrorCode.INVALID_REQUEST,
        ErrorCode.LOCATION_REFUSED);
  }

  private static boolean ticket(byte[] json) {
    Optional<StagedTable> table =
        unlessRefused(
            () -> StagedTable.parse(Base64.getUrlEncoder().encodeToString(json)),
            ErrorCode.INVALID_REQUEST);
    table
        .map(StagedTable::ticket)
        .ifPresent(
            ticket ->
                expectEqual(StagedTable.parse(ticket).ticket(), ticket, "The ticket read back"));
    return table.isPresent();
  }
}
