package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.Ref;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OrdersAndLinesIT {
  // A policy binds the whole catalog, so this is not the shared server.
  @AutoClose private final Deployment deployment = Deployment.start(Storage.DISK);

  @Test
  void publishesBothTablesOrNeitherAndLeavesAnotherPolicyAlone() throws IOException {
    MoraineClient client = deployment.server().client();
    String main = client.commit("main").id();
    var example = new OrdersAndLines(deployment.server().url());

    example.run("a");
    example.run("b");

    assertThat(rows(OrdersAndLines.PUBLISHED, "orders"))
        .containsExactlyInAnyOrder("a-1 Ada", "b-1 Ada");
    assertThat(rows(OrdersAndLines.PUBLISHED, "order_lines"))
        .containsExactlyInAnyOrder("a-1 tea", "a-1 cups", "b-1 tea", "b-1 cups");
    assertThat(rows("java-shop/order-b-2", "order_lines")).contains("lost bread");
    String written = client.commit(OrdersAndLines.PUBLISHED).parents().get(1);
    assertThat(client.diff(written + "~1", written, PageRequest.first(10)).items())
        .as("the one commit of an order")
        .extracting(EntryDiff::name)
        .containsExactlyInAnyOrder("java_shop.orders", "java_shop.order_lines");
    assertThat(
            client.audit(MergeRequest.of("java-shop/order-b-2", OrdersAndLines.PUBLISHED)).checks())
        .filteredOn(check -> check.status().blocks())
        .extracting(CheckResult::name)
        .containsExactly("lines-have-orders");
    assertThat(client.commit("main").id()).isEqualTo(main);
    assertThat(client.policies().get().version()).isEqualTo(1);

    String theirs = "branches: {main: {direct-writes: false}}";
    client.policies().apply(PolicyRequest.of(theirs));
    List<Ref> refs = MoraineClient.all(client::refs).toList();
    assertThatThrownBy(() -> example.run("c")).hasMessageStartingWith("This catalog has a policy");
    assertThat(client.policies().get().text()).isEqualTo(theirs);
    assertThat(MoraineClient.all(client::refs)).isEqualTo(refs);
  }

  private List<String> rows(String revision, String table) {
    return deployment.rows(revision, "java_shop." + table);
  }
}
