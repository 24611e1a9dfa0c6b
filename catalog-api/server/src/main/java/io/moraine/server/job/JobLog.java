package io.moraine.server.job;

import static java.util.Objects.requireNonNull;

import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Cluster;
import io.moraine.server.records.JsonText;
import io.moraine.server.records.Records;
import io.moraine.server.startup.ServerSettings;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The records of the latest jobs of each kind, so that many compactions push no collection out. */
@Singleton
final class JobLog {
  private final Records records;
  private final Cluster cluster;
  private final int kept;

  JobLog(Records records, Cluster cluster, ServerSettings settings) {
    this.records = records;
    this.cluster = cluster;
    kept = settings.jobsKept();
  }

  /** Records the job that is made from a new id. */
  void add(String process, Function<String, Job> ofId) {
    Set<String> runners = runners();
    records.write(
        () -> {
          JobRow row = new JobRow();
          row.persist();
          row.hold(ofId.apply(Long.toString(row.id)), process);
          dropOld(row.kind, row.id, runners);
        });
  }

  /** An end stays on record, though news of the job's progress may arrive after it. */
  void update(Job job) {
    String ending = job.state().hasEnded() ? ", runner = ''" : "";
    records.write(
        () ->
            JobRow.update(
                "state = ?1, json = ?2" + ending + " where id = ?3 and runner <> ''",
                job.state().word(),
                JsonText.write(job),
                Long.valueOf(job.id())));
  }

  /** Leaves word for the server that has the job. */
  void askToCancel(String id, String name) {
    records.write(
        () ->
            JobRow.update(
                "cancelledBy = ?1 where id = ?2 and runner <> '' and cancelledBy is null",
                name,
                Long.valueOf(id)));
  }

  /** By the ids of a process's jobs, who has asked another server to cancel them. */
  Map<String, String> cancellations(String process) {
    List<JobRow> rows =
        records.read(
            () -> JobRow.list("runner = ?1 and cancelledBy is not null", process), List.of());
    return rows.stream()
        .collect(
            Collectors.toMap(row -> Long.toString(row.id), row -> requireNonNull(row.cancelledBy)));
  }

  Optional<Job> find(String id) {
    if (!id.matches("[1-9][0-9]{0,17}")) {
      return Optional.empty();
    }
    return read(runners -> JobRow.list("id", Long.valueOf(id))).stream().findFirst();
  }

  /** The newest first. */
  Paging.Result<Job> page(
      @Nullable JobKind kind, @Nullable JobState state, @Nullable String author, Paging paging) {
    Map<String, Object> values = new HashMap<>();
    List<String> conditions = new ArrayList<>(List.of("id <= :from"));
    values.put("from", paging.position(Decoder::number).orElse(Long.MAX_VALUE));
    if (kind != null) {
      conditions.add("kind = :kind");
      values.put("kind", kind.word());
    }
    if (author != null) {
      conditions.add("author = :author");
      values.put("author", author);
    }
    if (state != null) {
      conditions.add(
          state == JobState.INTERRUPTED
              ? "(state = :state or runner not in :runners)"
              : "state = :state and runner in :runners");
      values.put("state", state.word());
    }
    String query = String.join(" and ", conditions) + " order by id desc";
    List<Job> jobs =
        read(
            runners -> {
              if (state != null) {
                values.put("runners", runners);
              }
              return JobRow.<JobRow>find(query, values).range(0, paging.limit()).list();
            });
    return paging.take(jobs.stream(), job -> new Encoder().number(Long.parseLong(job.id())));
  }

  private List<Job> read(Function<Set<String>, List<JobRow>> query) {
    Set<String> runners = runners();
    List<JobRow> rows = records.read(() -> query.apply(runners), List.of());
    // A server may have started since.
    if (!rows.stream().allMatch(row -> runners.contains(row.runner))) {
      runners.addAll(cluster.liveProcesses());
    }
    return rows.stream().map(row -> row.toJob(runners)).toList();
  }

  /** The runners of all jobs that were not cut off. */
  private Set<String> runners() {
    Set<String> runners = new HashSet<>(cluster.liveProcesses());
    runners.add("");
    return runners;
  }

  private void dropOld(String kind, long added, Set<String> runners) {
    Records.firstIdAfter(kept, "select id from JobRow where kind = ?1 order by kind, id desc", kind)
        .ifPresent(
            newest ->
                JobRow.delete(
                    "kind = ?1 and id <= ?2 and (runner = '' or runner not in ?3)",
                    kind,
                    Math.min(newest, added - 1),
                    runners));
  }
}
