package io.moraine.server.demo;

import io.moraine.server.ui.Bundle;
import java.net.URI;
import java.nio.file.Path;
import org.apache.iceberg.IcebergBuild;

/** What to try once the story is over. */
final class NextSteps {
  private static final URI CLI_DEFAULT = URI.create("http://127.0.0.1:8181");

  private NextSteps() {}

  static String text(URI url, Path data) {
    return """

    %5$sLook around, in another terminal:
    %2$s  ./moraine log --graph --oneline
      ./moraine diff main~1 main
      ./moraine describe sales.orders
      ./moraine policy show
      ./moraine branch playground

    Connect Spark. To write, give the name of a branch as the warehouse:
      spark-sql --packages org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:%3$s \\
        --conf spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions \\
        --conf spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog \\
        --conf spark.sql.catalog.lake.type=rest \\
        --conf spark.sql.catalog.lake.uri=%1$s/iceberg \\
        --conf spark.sql.catalog.lake.warehouse=main \\
        --conf spark.sql.catalog.lake.cache-enabled=false \\
        -e 'SELECT * FROM lake.sales.daily_revenue'

    Or PyIceberg:
      from pyiceberg.catalog import load_catalog
      lake = load_catalog("lake", uri="%1$s/iceberg", warehouse="main")
      print(lake.load_table("sales.orders").scan().to_arrow())

    The data is in %4$s. Serving on %1$s until you press Ctrl-C.
    """
        .formatted(
            url,
            url.equals(CLI_DEFAULT) ? "" : "  export MORAINE_URL=" + url + "\n",
            IcebergBuild.version(),
            data,
            new Bundle().isPresent()
                ? "Browse and review it in the web UI: %s/\n\n".formatted(url)
                : "");
  }
}
