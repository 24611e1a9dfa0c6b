package io.moraine.server.job;

import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.server.records.JsonText;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A kept {@link Job}. A newer one has a higher id. */
@Entity
@Table(name = "jobs")
class JobRow extends PanacheEntityBase {
  @Id
  @GeneratedValue(generator = "job_ids")
  @SequenceGenerator(name = "job_ids", allocationSize = 1)
  long id;

  String kind = "";
  String state = "";

  /** The server process that has the job; empty once it has ended. */
  String runner = "";

  String author = "";

  /** Who has asked a server other than the runner to stop it. */
  @Nullable String cancelledBy;

  String json = "";

  void hold(Job job, String process) {
    kind = job.kind();
    author = job.author();
    state = job.state().word();
    runner = job.state().hasEnded() ? "" : process;
    json = JsonText.write(job);
  }

  /** A job that a process left unfinished was cut off, by a crash or by a backup. */
  Job toJob(Set<String> liveRunners) {
    Job job = JsonText.read(json, Job.class);
    return runner.isEmpty()
        ? job
        : unfinished(
            job, liveRunners.contains(runner) ? job.state() : JobState.INTERRUPTED, cancelledBy);
  }

  static Job unfinished(Job job, JobState state, @Nullable String cancelledBy) {
    return new Job(
        job.id(),
        job.kind(),
        state,
        job.branch(),
        job.table(),
        job.dryRun(),
        job.options(),
        job.author(),
        job.scheduled(),
        job.submittedAt(),
        job.startedAt(),
        null,
        job.progress(),
        job.cancelledBy() == null ? cancelledBy : job.cancelledBy(),
        job.warnings(),
        null,
        null);
  }
}
