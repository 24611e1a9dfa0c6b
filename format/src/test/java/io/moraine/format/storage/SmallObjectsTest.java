package io.moraine.format.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** The SDK stands in whenever the short cut fails, so only a direct test shows that it works. */
class SmallObjectsTest {
  private static final byte[] CONTENT = "{\"a\": \"é\"}".getBytes(UTF_8);

  private static S3Server s3;

  @BeforeAll
  static void start(@TempDir Path folder) {
    s3 = S3Server.start(folder);
  }

  @AfterAll
  static void stop() {
    Stream.ofNullable(s3).forEach(S3Server::close);
  }

  @Test
  void itAgreesWithTheSdk() throws IOException {
    try (S3FileIO sdk = open(s3.fileIoProperties())) {
      // Told nothing, it takes the address and the keys from the SDK.
      SmallObjects objects = SmallObjects.of(sdk::client, Map.of()).orElseThrow();
      String location = s3.location("db/t-1/metadata/00000-a.metadata.json");

      assertThat(objects.get(location)).isEmpty();
      assertThat(objects.put(location, CONTENT)).isTrue();

      assertThat(read(sdk, location)).isEqualTo(CONTENT);
      assertThat(objects.get(location).orElseThrow()).isEqualTo(CONTENT);
    }
  }

  @Test
  void withAllSettingsStatedItNeedsNoSdk() {
    Supplier<S3Client> none =
        () -> {
          throw new AssertionError("The SDK was asked");
        };
    SmallObjects objects = SmallObjects.of(none, s3.fileIoProperties()).orElseThrow();

    assertThat(objects.put(s3.location("w/.owner"), CONTENT)).isTrue();
    assertThat(objects.get(s3.location("w/.owner")).orElseThrow()).isEqualTo(CONTENT);
  }

  @Test
  void whatItDeclinesGoesThroughTheSdk() throws IOException {
    byte[] large = new byte[SmallObjects.MAX_BYTES + 1];
    Arrays.fill(large, (byte) 7);
    try (var io = new ConfinedFileIO(List.of(s3.location("")), s3.fileIoProperties())) {
      write(io, s3.location("large.avro"), large);
      write(io, s3.location("day=a%20b/é+.avro"), CONTENT);

      assertThat(read(io, s3.location("large.avro"))).isEqualTo(large);
      assertThat(read(io, s3.location("day=a%20b/é+.avro"))).isEqualTo(CONTENT);
      assertThatThrownBy(() -> read(io, s3.location("none.avro")))
          .isInstanceOf(NotFoundException.class);
    }
  }

  @Test
  void aRefusedWriteIsNoSuccess() {
    Map<String, String> properties = new HashMap<>(s3.fileIoProperties());
    properties.put("s3.secret-access-key", "wrong");
    try (S3FileIO sdk = open(properties)) {
      assertThat(
              SmallObjects.of(sdk::client, properties)
                  .orElseThrow()
                  .put(s3.location("refused"), CONTENT))
          .isFalse();
    }
  }

  @Test
  void aSettingThatItWouldIgnoreTurnsItOff() {
    try (S3FileIO sdk = open(s3.fileIoProperties())) {
      assertThat(SmallObjects.of(sdk::client, Map.of("s3.sse.type", "kms"))).isEmpty();
    }
  }

  private static S3FileIO open(Map<String, String> properties) {
    var io = new S3FileIO();
    io.initialize(properties);
    return io;
  }

  private static void write(FileIO io, String location, byte[] content) throws IOException {
    try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
      out.write(content, 0, 3);
      out.write(content, 3, content.length - 3);
    }
  }

  private static byte[] read(FileIO io, String location) throws IOException {
    try (InputStream in = io.newInputFile(location).newStream()) {
      return in.readAllBytes();
    }
  }
}
