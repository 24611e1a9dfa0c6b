package io.moraine.server.job;

import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Records;
import io.moraine.server.startup.ServerSettings;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The records of the latest jobs of each kind, so that many compactions push no collection out. */
@Singleton
final class JobLog {
  private final Records records;
  private final int kept;
  private final String process = UUID.randomUUID().toString();

  JobLog(Records records, ServerSettings settings) {
    this.records = records;
    kept = settings.jobsKept();
  }

  /** Records the job that is made from a new id. */
  void add(Function<String, Job> ofId) {
    records.write(
        () -> {
          JobRow row = new JobRow();
          row.persist();
          row.hold(ofId.apply(Long.toString(row.id)), process);
          dropOld(row.kind);
        });
  }

  void update(Job job) {
    records.write(
        () ->
            JobRow.<JobRow>findByIdOptional(Long.valueOf(job.id()))
                .ifPresent(row -> row.hold(job, process)));
  }

  Optional<Job> find(String id) {
    if (!id.matches("[1-9][0-9]{0,17}")) {
      return Optional.empty();
    }
    return records
        .read(() -> JobRow.<JobRow>findByIdOptional(Long.valueOf(id)), Optional.<JobRow>empty())
        .map(row -> row.toJob(process));
  }

  /** The newest first. */
  Paging.Result<Job> page(@Nullable JobKind kind, @Nullable JobState state, Paging paging) {
    Map<String, Object> values = new HashMap<>();
    List<String> conditions = new ArrayList<>(List.of("id <= :from"));
    values.put("from", paging.position(Decoder::number).orElse(Long.MAX_VALUE));
    if (kind != null) {
      conditions.add("kind = :kind");
      values.put("kind", kind.word());
    }
    if (state != null) {
      conditions.add(
          state == JobState.INTERRUPTED
              ? "(state = :state or runner not in ('', :process))"
              : "state = :state and runner in ('', :process)");
      values.putAll(Map.of("state", state.word(), "process", process));
    }
    String query = String.join(" and ", conditions) + " order by id desc";
    List<JobRow> rows =
        records.read(
            () -> JobRow.<JobRow>find(query, values).range(0, paging.limit()).list(), List.of());
    return paging
        .take(rows.stream(), row -> new Encoder().number(row.id))
        .map(row -> row.toJob(process));
  }

  private void dropOld(String kind) {
    JobRow.getEntityManager()
        .createQuery("select id from JobRow where kind = ?1 order by kind, id desc", Long.class)
        .setParameter(1, kind)
        .setFirstResult(kept)
        .setMaxResults(1)
        .getResultList()
        .forEach(
            newest ->
                JobRow.delete("kind = ?1 and id <= ?2 and runner <> ?3", kind, newest, process));
  }
}
