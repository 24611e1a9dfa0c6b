package io.moraine.cli.job;

import io.moraine.cli.output.Escapes;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobProgress;
import io.moraine.client.api.JobState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's state and facts as text. */
final class JobView {
  private JobView() {}

  /** Such as "compact sales.orders on main (dry run)". */
  static String title(Job job) {
    return job.kind()
        + (job.table() == null ? "" : " " + job.table() + " on " + job.branch())
        + (job.dryRun() ? " (dry run)" : "");
  }

  static Line state(Job job) {
    Style style =
        switch (job.state()) {
          case QUEUED, RUNNING -> Style.CHANGED;
          case SUCCEEDED -> Style.ADDED;
          case FAILED -> Style.REMOVED;
          case CANCELLED, INTERRUPTED -> Style.WARNING;
        };
    return style.of(job.state().word());
  }

  /** The line that a terminal shows meanwhile. */
  static String status(Job job) {
    JobProgress progress = job.progress();
    String start = "Job " + job.id() + ": ";
    if (job.cancelledBy() != null) {
      return start + "stopping";
    } else if (progress == null) {
      return start + (job.state() == JobState.QUEUED ? "waiting for other jobs" : "running");
    }
    Long total = progress.total();
    if (total == null || total <= 0) {
      return start + progress(progress);
    }
    return start + Words.bar((double) progress.done() / total) + " " + progress(progress);
  }

  static String progress(JobProgress progress) {
    Long total = progress.total();
    return progress.phase()
        + (progress.done() == 0 && total == null ? "" : ", " + Words.number(progress.done()))
        + (total == null ? "" : " of " + Words.number(total));
  }

  /** Empty unless it ran to an end. */
  static String took(Job job) {
    if (job.startedAt() == null || job.endedAt() == null) {
      return "";
    }
    Duration time = Duration.between(job.startedAt(), job.endedAt());
    if (time.toMinutes() == 0) {
      return time.toSeconds() + "." + time.toMillisPart() / 100 + "s";
    }
    return time.toHours() == 0
        ? time.toMinutes() + "m " + time.toSecondsPart() + "s"
        : time.toHours() + "h " + time.toMinutesPart() + "m";
  }

  static List<Line> facts(Job job) {
    Grid grid =
        new Grid()
            .row("Job " + job.id() + ":", title(job))
            .row("State:", state(job))
            .row("By:", job.author() + (job.scheduled() ? ", on schedule" : ""))
            .row("Submitted:", Words.time(job.submittedAt()));
    Optional.ofNullable(job.startedAt()).ifPresent(time -> grid.row("Started:", Words.time(time)));
    Optional.ofNullable(job.endedAt()).ifPresent(time -> grid.row("Ended:", Words.time(time)));
    Optional.ofNullable(job.cancelledBy()).ifPresent(name -> grid.row("Cancelled by:", name));
    Optional.ofNullable(job.progress()).ifPresent(at -> grid.row("Progress:", progress(at)));
    if (!job.options().isEmpty()) {
      grid.row("Options:", options(job.options()));
    }
    job.warnings().forEach(warning -> grid.row("Warning:", warning));
    ApiError error = job.error();
    if (error != null) {
      grid.row("Error:", error.message());
      Optional.ofNullable(error.hint()).ifPresent(hint -> grid.row("Hint:", hint));
    }
    return grid.lines();
  }

  /** As the flags that would give them. */
  private static String options(Map<String, Object> options) {
    List<String> words = new ArrayList<>();
    options.forEach(
        (name, value) -> {
          String flag =
              "--" + name.replace("ByRef", "").replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
          if (value instanceof Boolean) {
            words.add(flag);
          } else {
            values(value).forEach(each -> words.add(flag + " " + Escapes.shellWord(each)));
          }
        });
    return String.join(" ", words);
  }

  private static Stream<String> values(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream().map(entry -> entry.getKey() + "=" + entry.getValue());
    }
    return (value instanceof List<?> list ? list.stream() : Stream.of(value)).map(String::valueOf);
  }
}
