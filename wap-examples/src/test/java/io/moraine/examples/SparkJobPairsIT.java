package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineException;
import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeRequest;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Every job on the north merged into every job on the south, in every kind of table. */
@EnabledIfSystemProperty(named = "moraine.exhaustive", matches = "true")
class SparkJobPairsIT {
  private record Run(Job job, String branch, List<String> rows) {}

  @LakeTest(on = Storage.DISK)
  void jobsOnDifferentFilesMerge(Lake lake) {
    Spark main = lake.spark("main");
    SoftAssertions softly = new SoftAssertions();
    for (Orders orders : Orders.ofEveryKind()) {
      orders.create(main);
      List<String> base = Orders.rows(main, "main");
      List<Run> sources = new ArrayList<>();
      List<Run> targets = new ArrayList<>();
      for (Job job : Job.values()) {
        String north = lake.job(job.north(lake));
        String south = lake.job(job.south(lake));
        sources.add(new Run(job, north, Orders.rows(main, north)));
        targets.add(new Run(job, south, Orders.rows(main, south)));
      }
      for (Run source : sources) {
        for (Run target : targets) {
          softly
              .assertThatCode(() -> merge(lake, main, orders, base, source, target))
              .as("%s into %s in %s", source.job(), target.job(), orders)
              .doesNotThrowAnyException();
        }
      }
    }
    softly.assertAll();
  }

  private static void merge(
      Lake lake, Spark spark, Orders orders, List<String> base, Run source, Run target) {
    String merged = lake.copy(target.branch());
    MergeRequest request = MergeRequest.of(source.branch(), merged);
    if (!orders.isPartitioned()
        && ((source.job().updatesRows() && target.job().addsRows())
            || (target.job().updatesRows() && source.job().addsRows()))) {
      assertThat(lake.conflicts(request)).containsExactly("partition-isolation");
      request = request.withIsolation(IsolationLevel.SNAPSHOT);
    }
    try {
      lake.client().merge(request);
    } catch (MoraineException e) {
      throw new AssertionError(e.conflicts().toString(), e);
    }
    assertThat(Orders.rows(spark, merged))
        .containsExactlyInAnyOrderElementsOf(Orders.combine(base, source.rows(), target.rows()));
  }
}
