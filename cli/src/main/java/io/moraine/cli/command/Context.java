package io.moraine.cli.command;

import io.moraine.cli.command.CurrentRef.Origin;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.Ref;
import io.moraine.client.api.ServerInfo;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** One run of a command. It reads settings and calls the server only when asked. */
public final class Context {
  static final String DEFAULT_URL = "http://localhost:8181";

  private final GlobalOptions options;
  private final Environment environment;
  private final Output output;
  private final Supplier<CommandSpec> commands;
  private @Nullable MoraineClient client;
  private @Nullable Credentials credentials;
  private @Nullable String author;
  private @Nullable ServerInfo server;
  private @Nullable CurrentRef currentRef;

  public Context(
      GlobalOptions options,
      Environment environment,
      Output output,
      Supplier<CommandSpec> commands) {
    this.options = options;
    this.environment = environment;
    this.output = output;
    this.commands = commands;
  }

  public Context withOptions(GlobalOptions other) {
    return new Context(other, environment, output, commands);
  }

  /** The same run, with another current ref. */
  public Context at(String revision) {
    return withOptions(new GlobalOptions(options.url, revision));
  }

  /** From now on, requests set branches' protection aside if the option was given. */
  public void heed(OverrideOption override) {
    String reason = override.reason;
    if (reason != null) {
      if (reason.isBlank()) {
        throw Failure.usage(
            "--override needs a reason", "Say why the policy does not apply this time.");
      }
      client = clientBuilder().override(reason).build();
    }
  }

  public Environment environment() {
    return environment;
  }

  public Output output() {
    return output;
  }

  /** The model of {@code moraine} with all its commands. */
  public CommandSpec commands() {
    return commands.get();
  }

  public URI url() {
    String text =
        Optional.ofNullable(options.url)
            .or(() -> environment.get("MORAINE_URL"))
            .orElse(DEFAULT_URL);
    try {
      URI url = new URI(text);
      MoraineClient.checkUrl(url);
      return url;
    } catch (URISyntaxException | IllegalArgumentException e) {
      // The text is left out because it may hold a password.
      throw Failure.usage(
          (options.url == null ? "MORAINE_URL" : "--url") + " is not the URL of a server",
          "Give one such as " + DEFAULT_URL + ", without a user or a query.");
    }
  }

  public MoraineClient client() {
    if (client == null) {
      client = clientBuilder().build();
    }
    return client;
  }

  public MoraineClient.Builder clientBuilder() {
    MoraineClient.Builder builder = MoraineClient.builder(url()).author(environment.author());
    credentials().trust().ifPresent(builder::trust);
    return credentials().hasToken() ? builder.tokens(credentials()::token) : builder;
  }

  public Credentials credentials() {
    if (credentials == null) {
      credentials = new Credentials(environment, url());
    }
    return credentials;
  }

  /** The author that the server gives this run's commits. */
  public String author() {
    if (author == null) {
      String principal = credentials().hasToken() ? client().access().identity().principal() : null;
      author = principal == null ? environment.author() : principal;
    }
    return author;
  }

  public ServerInfo server() {
    if (server == null) {
      server = client().info();
    }
    return server;
  }

  public CurrentRef currentRef() {
    if (currentRef == null) {
      if ("".equals(options.ref)) {
        throw Failure.usage("--ref is empty", "Give a branch, a tag or a commit.");
      }
      currentRef =
          named(Optional.ofNullable(options.ref), Origin.OPTION)
              .or(() -> named(environment.get("MORAINE_REF"), Origin.ENVIRONMENT))
              .orElseGet(this::rememberedRef);
      if (startsAtHead(currentRef.name())) {
        String name = rememberedRef().name() + currentRef.name().substring("HEAD".length());
        currentRef = new CurrentRef(name, currentRef.origin());
      }
    }
    return currentRef;
  }

  /** The current ref, had neither {@code --ref} nor {@code MORAINE_REF} been given. */
  public CurrentRef rememberedRef() {
    return named(refMemory().current(), Origin.SWITCH)
        .orElseGet(() -> new CurrentRef(server().defaultBranch(), Origin.DEFAULT));
  }

  public RefMemory refMemory() {
    return new RefMemory(environment.stateFolder(), url());
  }

  /** A revision as the server knows it: the current ref in place of {@code HEAD} or of nothing. */
  public String revision(@Nullable String typed) {
    if (typed == null) {
      return currentRef().name();
    }
    return startsAtHead(typed) ? currentRef().name() + typed.substring("HEAD".length()) : typed;
  }

  /** The branch or tag of exactly this name. */
  public Optional<Ref> findRef(String name) {
    try {
      return Optional.of(client().ref(name));
    } catch (MoraineException e) {
      if (e.code().equals("REF_NOT_FOUND") || e.code().equals("INVALID_REQUEST")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** A command to suggest. It names the server if this one did, so that it reaches the same one. */
  public String suggest(String... arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    if (options.url != null) {
      words.addAll(List.of("--url", options.url));
    }
    return Words.command(words);
  }

  /** Adds what only the CLI knows to an error: the missing ref is one that was never typed. */
  public Failure explain(ApiError error) {
    if (error.code().equals("REF_NOT_FOUND")
        && currentRef != null
        && currentRef.origin() == Origin.SWITCH
        && isGone(currentRef.name())) {
      return new Failure(
          error.code(),
          "The current ref, " + currentRef.name() + ", no longer exists",
          "Choose another with `%s`, or bring it back with `%s`."
              .formatted(
                  suggest("switch", server().defaultBranch()),
                  suggest("branch", "--restore", currentRef.name())));
    }
    return new Failure(error);
  }

  private boolean isGone(String revision) {
    try {
      server();
      client().commit(revision);
      return false;
    } catch (MoraineException e) {
      return e.code().equals("REF_NOT_FOUND");
    }
  }

  private static boolean startsAtHead(String revision) {
    return revision.equals("HEAD") || revision.startsWith("HEAD~") || revision.startsWith("HEAD@");
  }

  private static Optional<CurrentRef> named(Optional<String> name, Origin origin) {
    return name.map(value -> new CurrentRef(value, origin));
  }
}
