package io.moraine.client;

import com.fasterxml.jackson.core.type.TypeReference;
import io.moraine.client.api.CancelRequest;
import io.moraine.client.api.CompactRequest;
import io.moraine.client.api.ExpireRequest;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Schedule;
import io.moraine.client.api.VerifyRequest;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Work that the server does in the background. {@link MoraineClient#jobs} gives one. */
public final class JobClient {
  private static final long FIRST_POLL_MILLIS = 10;
  private static final long MAX_POLL_MILLIS = 250;

  private final Transport transport;

  JobClient(Transport transport) {
    this.transport = transport;
  }

  /** Returns the job at once, as the other starts do. {@link #await} waits for its result. */
  public Job startGc(GcRequest request) {
    return transport.post("jobs/gc", request, new TypeReference<>() {});
  }

  public Job startCompact(CompactRequest request) {
    return transport.post("jobs/compact", request, new TypeReference<>() {});
  }

  public Job startExpire(ExpireRequest request) {
    return transport.post("jobs/expire", request, new TypeReference<>() {});
  }

  public Job startVerify() {
    return transport.post("jobs/verify", new VerifyRequest(), new TypeReference<>() {});
  }

  public Job get(String id) {
    return transport.get(new Query("job").with("id", id), new TypeReference<>() {});
  }

  /** The newest first. */
  public Page<Job> list(PageRequest page) {
    return list(null, null, page);
  }

  /** Those of one kind, in one state, or both. The newest first. */
  public Page<Job> list(@Nullable String kind, @Nullable JobState state, PageRequest page) {
    return transport.get(
        new Query("jobs")
            .with("kind", kind)
            .with("state", state == null ? null : state.word())
            .with(page),
        new TypeReference<>() {});
  }

  /** Asks a job to stop, and returns it as it stands. One that has ended stays as it is. */
  public Job cancel(String id) {
    return transport.post("job-cancellations", new CancelRequest(id), new TypeReference<>() {});
  }

  /**
   * Returns a job once it has ended, in whichever state: a job that failed is no exception.
   * Interrupting the thread ends the wait with {@link CancellationException}, and not the job.
   */
  public Job await(String id) {
    return await(id, job -> {});
  }

  /** As {@link #await(String)}, and shows the job a few times a second until then. */
  public Job await(String id, Consumer<Job> meanwhile) {
    for (long pause = FIRST_POLL_MILLIS; ; pause = Math.min(MAX_POLL_MILLIS, pause * 3 / 2)) {
      Job job = get(id);
      if (job.state().hasEnded()) {
        return job;
      }
      meanwhile.accept(job);
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("Stopped waiting for job " + id);
      }
    }
  }

  /** The policy's schedules, with their last and next runs. */
  public Page<Schedule> schedules(PageRequest page) {
    return transport.get(new Query("schedules").with(page), new TypeReference<>() {});
  }
}
