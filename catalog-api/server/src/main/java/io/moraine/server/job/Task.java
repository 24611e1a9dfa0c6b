package io.moraine.server.job;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.JobResult;
import io.moraine.core.job.Target;
import io.moraine.format.upkeep.JobMonitor;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a job is to do, with all defaults settled.
 *
 * @param options for its record
 */
public record Task(
    JobKind kind,
    @Nullable Target target,
    boolean dryRun,
    Map<String, Object> options,
    List<String> warnings,
    Function<JobMonitor, Report> work) {

  /**
   * What work that ran to its end has to say.
   *
   * @param error makes the job a failed one, though it has a result
   */
  record Report(JobResult result, List<String> warnings, @Nullable ApiError error) {
    static Report of(JobResult result) {
      return new Report(result, List.of(), null);
    }
  }
}
