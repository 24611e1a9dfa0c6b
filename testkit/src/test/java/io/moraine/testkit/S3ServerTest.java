package io.moraine.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3ServerTest {
  @Test
  void refusesUnsignedRequestsAndComesBackAfterAnOutage(@TempDir Path folder) throws IOException {
    try (S3Server s3 = S3Server.start(folder)) {
      assertThat(listBucket(s3)).isEqualTo(403);

      s3.stop();
      assertThatThrownBy(() -> listBucket(s3)).isInstanceOf(ConnectException.class);

      s3.restart();
      assertThat(listBucket(s3)).isEqualTo(403);
    }
  }

  private static int listBucket(S3Server s3) throws IOException {
    var connection =
        (HttpURLConnection) s3.endpoint().resolve("/" + S3Server.BUCKET).toURL().openConnection();
    try {
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }
}
