package io.moraine.server.runs;

import io.moraine.client.api.CheckRun;
import io.moraine.server.records.JsonText;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;

/** A kept {@link CheckRun}. A newer one has a higher id. */
@Entity
@Table(name = "check_runs")
class CheckRunRow extends PanacheEntityBase {

  @Id
  @GeneratedValue(generator = "check_run_ids")
  @SequenceGenerator(name = "check_run_ids", allocationSize = 1)
  long id;

  String commitId = "";
  String branch = "";
  boolean published;
  String json = "";

  static CheckRunRow of(CheckRun run) {
    CheckRunRow row = new CheckRunRow();
    row.commitId = run.commit();
    row.branch = run.branch();
    row.published = CheckRuns.isPublished(run);
    row.json = JsonText.write(run);
    return row;
  }

  CheckRun toRun() {
    return JsonText.read(json, CheckRun.class);
  }
}
