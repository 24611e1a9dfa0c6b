package io.moraine.server.job;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.CompactRequest;
import io.moraine.client.api.ExpireRequest;
import io.moraine.client.api.ExpiredBranches;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.JobResult;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.gc.GcOptions;
import io.moraine.core.gc.Retention;
import io.moraine.core.job.Schedules;
import io.moraine.core.job.Target;
import io.moraine.core.policy.CompactArguments;
import io.moraine.core.policy.Durations;
import io.moraine.core.policy.Housekeeping;
import io.moraine.core.policy.Routine;
import io.moraine.core.revision.Glob;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.expire.ExpireOptions;
import io.moraine.versionstore.ref.RefName;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes tasks of requests and routines. A request that cannot succeed is refused here. */
@Singleton
public final class Tasks {
  private static final int MAX_PATTERNS = 1000;
  private static final int MAX_NAMES_LISTED = 100;

  private final Catalog catalog;

  Tasks(Catalog catalog) {
    this.catalog = catalog;
  }

  public Task gc(GcRequest request) {
    Housekeeping policy = catalog.policies().current().policy().housekeeping();
    Map<Glob, Duration> byRef = new LinkedHashMap<>(policy.retention().byRef());
    Map<String, String> given = requireNonNullElse(request.retainByRef(), Map.of());
    if (given.size() > MAX_PATTERNS) {
      throw CatalogException.invalid("Give at most %d ref patterns".formatted(MAX_PATTERNS));
    }
    given.forEach(
        (pattern, time) ->
            byRef.put(
                refPattern(pattern),
                Durations.parse("The retention of " + pattern, requireNonNullElse(time, ""))));
    List<String> warnings = new ArrayList<>();
    given.keySet().stream()
        .map(Glob::new)
        .filter(pattern -> !catalog.refs().everMatched(pattern))
        .forEach(
            pattern -> {
              // What a misspelt name was meant to keep would expire for good.
              if (pattern.isLiteral()) {
                throw catalog.revisions().notFound("branch or tag", pattern.text());
              }
              warnings.add(
                  "No branch or tag matches '%s', so its retention keeps nothing"
                      .formatted(pattern));
            });
    Duration retain =
        requireNonNullElse(
            duration("The retention", request.retain()), policy.retention().byDefault());
    GcOptions options =
        new GcOptions(
            new Retention(retain, byRef),
            requireNonNullElse(duration("The grace period", request.grace()), policy.grace()),
            Boolean.TRUE.equals(request.dryRun()),
            Boolean.TRUE.equals(request.takeOver()));
    Housekeeping.graceWarning(options.grace()).ifPresent(warnings::add);
    return new Task(
        JobKind.GC,
        null,
        options.dryRun(),
        RecordedOptions.of(options),
        warnings,
        monitor -> JobReports.of(catalog.collector().collect(options, monitor)));
  }

  public Task verify() {
    return new Task(
        JobKind.VERIFY,
        null,
        false,
        Map.of(),
        List.of(),
        monitor -> JobReports.of(catalog.verifier().verify(monitor)));
  }

  public Task compact(CompactRequest request, Caller caller) {
    CompactOptions options =
        new CompactArguments(
                request.strategy(),
                terms("sortBy", request.sortBy()),
                terms("zorderBy", request.zorderBy()),
                request.where(),
                request.targetFileSize(),
                Boolean.TRUE.equals(request.all()),
                Boolean.TRUE.equals(request.dryRun()))
            .toOptions();
    Target target = existing(request.branch(), request.table(), caller);
    checkFit(options, target);
    return compact(target, options, caller);
  }

  public Task expire(ExpireRequest request, Caller caller) {
    ExpireOptions options;
    try {
      options =
          new ExpireOptions(
              duration("The age", request.olderThan()),
              request.keep(),
              Boolean.TRUE.equals(request.dryRun()));
    } catch (IllegalArgumentException e) {
      throw CatalogException.because(ErrorCode.INVALID_REQUEST, e);
    }
    return expire(existing(request.branch(), request.table(), caller), options, caller);
  }

  /**
   * Why a routine would do nothing, or fail on its first table. That can change by its first run.
   */
  public Optional<String> doubtAbout(Routine routine) {
    if (!(routine instanceof Routine.OfTables ofTables)) {
      return Optional.empty();
    }
    String schedule =
        "The schedule to %s %s on %s"
            .formatted(JobKind.of(routine).word(), ofTables.tables(), ofTables.branches());
    Optional<Target> first = catalog.schedules().firstTarget(ofTables);
    if (first.isEmpty()) {
      return Optional.of(schedule + " matches no table yet");
    }
    try {
      if (routine instanceof Routine.Compact compact) {
        checkFit(compact.options(), first.get());
      }
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(
          "%s would fail on %s. %s".formatted(schedule, first.get().table(), e.getMessage()));
    }
  }

  private void checkFit(CompactOptions options, Target target) {
    if (options.where() != null || !options.columns().isEmpty()) {
      CompactArguments.checkFit(
          options,
          catalog.tables().load(Access.ALL, target.branch(), target.table()).metadata().schema());
    }
  }

  Task of(Schedules.Turn turn, Caller caller) {
    Routine routine = turn.routine();
    if (routine instanceof Routine.Compact compact) {
      return compact(turn.target().orElseThrow(), compact.options(), caller);
    } else if (routine instanceof Routine.Expire expire) {
      return expire(turn.target().orElseThrow(), expire.options(), caller);
    }
    return routine instanceof Routine.Gc ? gc(GcRequest.defaults()) : verify();
  }

  /** Each branch is judged again when its turn comes. */
  Task expireBranches(List<RefName> due, Caller caller) {
    return new Task(
        JobKind.EXPIRE_BRANCHES,
        null,
        false,
        Map.of(),
        List.of(),
        monitor -> {
          List<String> deleted = new ArrayList<>();
          ApiError firstError = null;
          for (int done = 0; done < due.size(); done++) {
            monitor.advance("Deleting branches", done, due.size());
            RefName branch = due.get(done);
            try {
              if (catalog.lifetimes().expire(branch, caller)) {
                deleted.add(branch.value());
              }
            } catch (RuntimeException e) {
              firstError = requireNonNullElse(firstError, JobReports.errorOf(e));
            }
          }
          List<String> listed = deleted.stream().limit(MAX_NAMES_LISTED).toList();
          return new Task.Report(
              JobResult.of(new ExpiredBranches(deleted.size(), listed)), List.of(), firstError);
        });
  }

  private Task compact(Target target, CompactOptions options, Caller caller) {
    WriteContext context = WriteContext.of(target.branch(), caller);
    return new Task(
        JobKind.COMPACT,
        target,
        options.dryRun(),
        RecordedOptions.of(options),
        List.of(),
        monitor ->
            JobReports.of(catalog.upkeep().compact(context, target.table(), options, monitor)));
  }

  private Task expire(Target target, ExpireOptions options, Caller caller) {
    WriteContext context = WriteContext.of(target.branch(), caller);
    return new Task(
        JobKind.EXPIRE,
        target,
        options.dryRun(),
        RecordedOptions.of(options),
        List.of(),
        monitor -> JobReports.of(catalog.upkeep().expire(context, target.table(), options)));
  }

  private Target existing(String branch, String table, Caller caller) {
    Name name = Name.parse(table);
    WriteContext.of(branch, caller).requireWrite(EntryKind.TABLE, name);
    Lake lake = catalog.revisions().head(catalog.revisions().requireBranch(branch));
    if (lake.requireTableOrView(name).kind() != EntryKind.TABLE) {
      throw CatalogException.invalid(
          "%s is a view, which has neither files nor snapshots".formatted(name));
    }
    return new Target(branch, name);
  }

  private Glob refPattern(String text) {
    catalog.settings().limits().checkBytes(Limit.NAME_BYTES, text, "The pattern's size");
    Glob pattern = new Glob(text);
    if (!pattern.canMatchRef()) {
      throw CatalogException.invalid("No branch or tag can be called '%s'".formatted(text))
          .withHint("Give one name, in which * stands for any characters and ? for one.");
    }
    return pattern;
  }

  private static @Nullable Duration duration(String what, @Nullable String text) {
    return text == null ? null : Durations.parse(what, text);
  }

  private static List<String> terms(String field, @Nullable List<String> given) {
    if (given != null && given.stream().anyMatch(Objects::isNull)) {
      throw CatalogException.invalid("'%s' cannot hold null".formatted(field));
    }
    return requireNonNullElse(given, List.of());
  }
}
