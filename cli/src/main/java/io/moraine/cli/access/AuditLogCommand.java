package io.moraine.cli.access;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Choices;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.DurationText;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MaxCount;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code moraine audit-log}. */
@Command(
    name = "audit-log",
    header = "Show who administered the catalog, and who was refused.",
    customSynopsis = "[--kind KIND] [--principal PRINCIPAL] [OPTIONS]",
    description = "The newest event comes first. Only administrators may read it.",
    footer = {
      "moraine audit-log -n 20",
      "moraine audit-log --kind denied --principal etl --since 24h"
    })
public final class AuditLogCommand implements Subcommand {
  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "administration, override, denied or unauthenticated.")
  @Nullable String kind;

  @Option(
      names = "--principal",
      paramLabel = "PRINCIPAL",
      description = "Only what this principal did.")
  @Nullable String principal;

  @Option(
      names = "--action",
      paramLabel = "ACTION",
      description = "Only this action, such as token.create.")
  @Nullable String action;

  @Option(
      names = "--request-id",
      paramLabel = "ID",
      description = "Only the request with this X-Request-Id.")
  @Nullable String requestId;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this ISO 8601 time on, or from this long ago.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Before this time, or this long ago.")
  @Nullable String until;

  @Mixin MaxCount maxCount = new MaxCount();

  @Override
  public void run(Context context) {

    var filter =
        new AuditFilter(
            kind == null ? null : Choices.oneOf("kind", kind, AuditKind.values()),
            principal,
            action,
            requestId,
            time("--since", since),
            time("--until", until));
    Output output = context.output();
    output.results(
        maxCount.fetch(page -> context.client().access().auditLog(filter, page)),
        event -> output.line(line(event)));
  }

  private static Line line(AuditEvent event) {
    Style style = event.kind() == AuditKind.ADMINISTRATION ? Style.CHANGED : Style.REMOVED;
    return Line.of(
        Style.FAINT.of(Words.time(event.time())),
        " ",
        style.of(Words.constant(event.kind())),
        " ",
        requireNonNullElse(event.principal(), "-"),
        " ",
        event.action(),
        event.detail().isEmpty() ? "" : ": " + event.detail());
  }

  private static @Nullable Instant time(String option, @Nullable String text) {
    if (text == null) {
      return null;
    }
    try {
      return DurationText.read(text)
          .map(Instant.now()::minus)
          .orElseGet(
              () ->
                  text.contains("T")
                      ? OffsetDateTime.parse(text).toInstant()
                      : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC));
    } catch (DateTimeParseException e) {
      throw Failure.usage(
          "%s is not a time: '%s'".formatted(option, text),
          "Give one such as 24h, 2026-12-25 or 2026-12-25T06:00:00Z.");
    }
  }
}
