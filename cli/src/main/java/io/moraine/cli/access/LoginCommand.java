package io.moraine.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Credentials;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Login;
import io.moraine.cli.command.OidcCalls;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.client.MoraineClient;
import io.moraine.client.Trust;
import io.moraine.client.api.AuthMode;
import io.moraine.client.api.Identity;
import io.moraine.client.api.SignIn;
import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code moraine login}. */
@Command(
    name = "login",
    header = "Sign in to a server.",
    customSynopsis = "[--with-token] [--ca FILE]",
    description = {
      "It asks for a token, or reads one from standard input. On a server with OIDC it shows a code"
          + " to confirm in a browser.",
      "The login is kept for this server's URL in a file that only you can read, and is renewed"
          + " when it expires. MORAINE_TOKEN takes its place when set."
    },
    footer = {
      "moraine login --url https://lake.example.com",
      "moraine login --with-token < token.txt"
    })
public final class LoginCommand implements Subcommand {
  private static final int MAX_TOKEN_BYTES = 64 << 10;

  @Option(names = "--with-token", description = "Take a token even if the server has OIDC.")
  boolean withToken;

  @Option(
      names = "--ca",
      paramLabel = "FILE",
      description =
          "PEM certificates of a private CA, kept with the login. Default: MORAINE_CA_FILE.")
  @Nullable String ca;

  @Override
  public void run(Context context) {

    Optional<String> caFile =
        Optional.ofNullable(ca)
            .or(() -> context.environment().get("MORAINE_CA_FILE"))
            .or(() -> earlierCa(context));
    Optional<Trust> trust = caFile.map(Credentials::trustIn);
    MoraineClient.Builder client = MoraineClient.builder(context.url());
    trust.ifPresent(client::trust);
    SignIn server = client.build().access().signIn();
    if (server.mode() == AuthMode.NONE) {
      throw new Failure(
          "LOGIN_FAILED", context.url() + " runs without authentication", "It needs no login.");
    }
    Output output = context.output();
    if (!OidcCalls.isPrivate(context.url())) {
      output.warning("The URL is not https, so anyone on the way can read your token.");
    }
    Login login =
        server.mode() == AuthMode.OIDC && !withToken
            ? new DeviceFlow(new OidcCalls(trust.orElse(null)), output).signIn(server)
            : Login.of(typedToken());
    try {
      client.token(login.token());
    } catch (IllegalArgumentException e) {
      throw Failure.usage("That is not a token", e.getMessage() + ".");
    }
    Identity identity = client.build().access().identity();
    context
        .credentials()
        .file()
        .save(
            login.trusting(
                caFile.map(file -> Path.of(file).toAbsolutePath().toString()).orElse(null)));
    output.resultLine(
        identity, "Signed in to ", context.url(), " as ", String.valueOf(identity.principal()));
    if (context.environment().get("MORAINE_TOKEN").isPresent()) {
      output.warning("MORAINE_TOKEN is set, and is used in place of this login.");
    }
  }

  private static Optional<String> earlierCa(Context context) {
    try {
      return context.credentials().caFile();
    } catch (Failure damaged) {
      // The new login replaces it.
      return Optional.empty();
    }
  }

  /**
   * Java 22 to 24 also give a console for a pipe, and tell them apart by a method that 17 lacks.
   */
  @SuppressWarnings("SystemConsoleNull")
  private static @Nullable Console terminal() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console)
          ? console
          : null;
    } catch (ReflectiveOperationException e) {
      return console;
    }
  }

  private static String firstLine() throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = System.in.read();
        next >= 0 && next != '\n' && line.size() < MAX_TOKEN_BYTES;
        next = System.in.read()) {
      line.write(next);
    }
    return line.toString(UTF_8);
  }

  private static String typedToken() {
    Console console = terminal();
    String token;
    try {
      token =
          console == null
              ? firstLine()
              : new String(requireNonNullElse(console.readPassword("Token: "), new char[0]));
    } catch (IOException e) {
      throw new Failure("LOGIN_FAILED", "Cannot read standard input: " + e.getMessage(), null);
    }
    if (token.isBlank()) {
      throw Failure.usage("No token was given", "Type it at the prompt, or pipe it in.");
    }
    return token.strip();
  }
}
