package io.moraine.cli.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.client.api.Policy;
import io.moraine.client.api.PolicyRequest;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine policy apply}. */
@Command(
    name = "apply",
    header = "Replace the policy with a file's.",
    customSynopsis = "FILE [OPTIONS]",
    description =
        "FILE may be - for standard input. A mistake in it is refused with its line, and nothing"
            + " changes.",
    footer = {
      "moraine policy apply policy.yaml -m 'Require unique order ids'",
      "moraine policy apply policy.yaml --dry-run"
    })
final class ApplyCommand implements Subcommand {
  /** Beyond what a server takes by default, so that its own limit speaks. */
  private static final int MAX_BYTES = 16 << 20;

  @Parameters(paramLabel = "FILE")
  String file = "";

  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "Why it changes.")
  @Nullable String message;

  @Option(names = "--dry-run", description = "Only see that the file is valid.")
  boolean dryRun;

  @Option(
      names = "--expected-version",
      paramLabel = "N",
      description = "Refuse, with exit code 3, unless this version is in force.")
  @Nullable Long expectedVersion;

  @Override
  public void run(Context context) {
    String text = read();
    long before = context.client().policies().get().version();
    Policy policy =
        context
            .client()
            .policies()
            .apply(new PolicyRequest(text, message, expectedVersion, dryRun));
    Output output = context.output();
    output.result(
        policy,
        () -> {
          output.line(
              policy.version() == before
                  ? "The policy is unchanged, at"
                  : dryRun ? "The policy is valid, and would be" : "Applied the policy as",
              " version ",
              policy.version());
          policy.warnings().forEach(output::warning);
        });
  }

  /** YAML is UTF-8, or UTF-16 with a byte-order mark, as PowerShell writes. */
  private String read() {
    try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is too large for a policy");
      }
      boolean isWide =
          bytes.length > 1
              && Set.of("feff", "fffe").contains(HexFormat.of().formatHex(bytes, 0, 2));
      return (isWide ? StandardCharsets.UTF_16 : UTF_8)
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .replaceFirst("^\ufeff", "");
    } catch (CharacterCodingException e) {
      throw new Failure("INVALID_POLICY", file + " is not text in UTF-8", "Save it as UTF-8.");
    } catch (IOException e) {
      throw new Failure("INVALID_POLICY", "Cannot read the policy: " + e.getMessage(), null);
    }
  }
}
