package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.PolicyRequest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SparkProtectionIT {
  // A policy binds the whole catalog, so this is not the shared server.
  @AutoClose private final Deployment deployment = Deployment.start(Storage.DISK);

  @Test
  void aWriteToAProtectedBranchIsRefusedAndLeavesTheTableWhole() throws IOException {
    try (Lake lake = new Lake(deployment)) {
      Spark main = lake.spark("main");
      main.sql("CREATE TABLE orders AS SELECT id FROM range(1, 4)");
      lake.client().policies().apply(PolicyRequest.of("branches: {main: {direct-writes: false}}"));
      String head = lake.head("main");

      // Spark deletes the files of a refused write, which must be none that the table has.
      for (String statement :
          List.of(
              "INSERT INTO orders VALUES (4)",
              "UPDATE orders SET id = 9 WHERE id = 2",
              "INSERT OVERWRITE orders VALUES (5)",
              "DROP TABLE orders")) {
        assertThatThrownBy(() -> main.sql(statement), statement)
            .hasMessageContainingAll(
                "main is protected: only merges move it", "a branch of your own");
      }

      assertThat(lake.head("main")).isEqualTo(head);
      assertThat(main.rows("SELECT id FROM orders")).containsExactlyInAnyOrder("1", "2", "3");
      lake.publish(lake.job("INSERT INTO orders VALUES (4)"));
      assertThat(main.rows("SELECT id FROM orders")).containsExactlyInAnyOrder("1", "2", "3", "4");
    }
  }
}
