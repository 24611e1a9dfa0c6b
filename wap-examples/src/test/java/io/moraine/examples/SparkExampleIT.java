package io.moraine.examples;

import static io.moraine.examples.SparkWriteAuditPublish.delivery;
import static io.moraine.examples.SparkWriteAuditPublish.withDuplicate;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.Commit;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Every Spark session in this JVM would find the keys")
class SparkExampleIT {
  private static final LocalDate DAY = LocalDate.of(2026, 3, 1);

  // The example names no keys, and leaves it to the AWS SDK to find them.
  private static final Map<String, String> SDK_PROPERTIES =
      Map.of("s3.access-key-id", "aws.accessKeyId", "s3.secret-access-key", "aws.secretAccessKey");

  @AfterEach
  void forgetKeys() {
    SDK_PROPERTIES.values().forEach(System::clearProperty);
  }

  @LakeTest
  void publishesAGoodDeliveryAndHoldsBackABadOne(Lake lake) {
    lake.credentials().forEach((key, value) -> System.setProperty(SDK_PROPERTIES.get(key), value));
    var job = new SparkWriteAuditPublish(Spark.shared(), lake.server().url(), lake.namespace());
    Spark main = lake.spark("main");

    assertThat(job.run(DAY, delivery(DAY))).isEmpty();
    assertThat(job.run(DAY, delivery(DAY))).as("a repeated run").isEmpty();
    Commit published = lake.client().commit("main");
    assertThat(published.author()).isEqualTo("daily-load");
    assertThat(published.message()).isEqualTo("Publish the orders of 2026-03-01");

    LocalDate next = DAY.plusDays(1);
    assertThat(job.run(next, withDuplicate(delivery(next))))
        .containsExactly("order ids are unique");

    assertThat(lake.head("main")).isEqualTo(published.id());
    assertThat(main.value("SELECT count(*) FROM orders")).isEqualTo("100");
    assertThat(main.rows("SELECT * FROM revenue")).containsExactly("2026-03-01 505000");
  }
}
