package io.moraine.server.storage;

import io.moraine.format.storage.Locations;
import io.moraine.server.startup.SettingSources;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The server's flags for how engines reach the storage. */
@Command
@SuppressWarnings("UnusedVariable")
public final class StorageAccessOptions {
  private static final long DEFAULT_LIFETIME_SECONDS = 3600;

  /** What STS takes. */
  private static final long MIN_LIFETIME_SECONDS = 900;

  private static final long MAX_LIFETIME_SECONDS = 43_200;

  @Option(
      names = "--storage-access",
      paramLabel = "MODES",
      description =
          "How engines without keys reach S3: vended-credentials, remote-signing, or both with a"
              + " comma (default: none).")
  private @Nullable String storageAccess;

  @Option(
      names = "--sts-role",
      paramLabel = "ARN",
      description = "The role that vended credentials are sessions of.")
  private @Nullable String stsRole;

  @Option(
      names = "--sts-endpoint",
      paramLabel = "URL",
      description = "Where STS is (default: s3.endpoint of --io, else AWS).")
  private @Nullable String stsEndpoint;

  @Option(
      names = "--sts-lifetime-seconds",
      paramLabel = "N",
      description = "How long vended credentials last (default: 3600).")
  private @Nullable String stsLifetimeSeconds;

  public StorageAccessSettings resolve(SettingSources sources) {
    List<Delegation> modes =
        sources.text("storage-access").map(text -> modes(text, sources)).orElse(List.of());
    Optional<String> role = sources.text("sts-role");
    if (modes.contains(Delegation.VENDED_CREDENTIALS) != role.isPresent()) {
      throw sources.wrong(
          role.isPresent()
              ? sources.origin("sts-role") + " needs --storage-access vended-credentials"
              : "Vended credentials need --sts-role");
    } else if (role.filter(arn -> !arn.matches("arn:[a-z-]+:\\S+")).isPresent()) {
      throw sources.wrong(
          sources.origin("sts-role")
              + " must be an ARN, such as arn:aws:iam::123456789012:role/engines");
    }
    if (!modes.isEmpty()
        && Stream.concat(
                sources.location("warehouse").stream(),
                sources.locations("allow-location").stream())
            .allMatch(Locations::isLocal)) {
      throw sources.wrong(
          sources.origin("storage-access") + " needs a --warehouse or an --allow-location in S3");
    }
    return new StorageAccessSettings(
        modes,
        role,
        sources.text("sts-endpoint").map(text -> endpoint(text, sources)),
        Duration.ofSeconds(
            sources
                .number("sts-lifetime-seconds", MIN_LIFETIME_SECONDS, MAX_LIFETIME_SECONDS)
                .orElse(DEFAULT_LIFETIME_SECONDS)));
  }

  private static List<Delegation> modes(String text, SettingSources sources) {
    List<Delegation> modes = Delegation.listedIn(text);
    if (!text.equals("none") && modes.size() != text.split(",", -1).length) {
      throw sources.wrong(
          "%s takes vended-credentials, remote-signing, both with a comma, or none, not '%s'"
              .formatted(sources.origin("storage-access"), text));
    }
    return modes;
  }

  private static URI endpoint(String text, SettingSources sources) {
    try {
      URI url = new URI(text);
      if (url.getHost() != null && text.matches("https?://.*")) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Refused below, without the text, which may hold a password.
    }
    throw sources.wrong(sources.origin("sts-endpoint") + " must be an http or https URL");
  }
}
