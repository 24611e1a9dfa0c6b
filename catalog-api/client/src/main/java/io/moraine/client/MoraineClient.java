package io.moraine.client;

import com.fasterxml.jackson.core.type.TypeReference;
import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.Audit;
import io.moraine.client.api.CloneRequest;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Comparison;
import io.moraine.client.api.CreateRefRequest;
import io.moraine.client.api.Description;
import io.moraine.client.api.Diff;
import io.moraine.client.api.EntriesRequest;
import io.moraine.client.api.Entry;
import io.moraine.client.api.Lifetime;
import io.moraine.client.api.LifetimeRequest;
import io.moraine.client.api.LogRequest;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.NamespaceRenameRequest;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PickRequest;
import io.moraine.client.api.RebaseRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.ResetRequest;
import io.moraine.client.api.RestoreRefRequest;
import io.moraine.client.api.RestoreRequest;
import io.moraine.client.api.RowDiff;
import io.moraine.client.api.RowDiffRequest;
import io.moraine.client.api.RowPreview;
import io.moraine.client.api.RowPreviewRequest;
import io.moraine.client.api.ServerInfo;
import io.moraine.client.api.TableVersion;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Branches, history and merges of one server. Safe for use by many threads. Every method throws
 * {@link MoraineException} when the request fails.
 *
 * <p>A revision is a branch, a tag, a commit id or a unique prefix of one, {@code REV~N} or {@code
 * BRANCH@TIME}. A table's name is dotted, as in {@code sales.orders}.
 */
public final class MoraineClient {
  private static final int PAGE_SIZE = 1000;

  private final Transport transport;

  private MoraineClient(Transport transport) {
    this.transport = transport;
  }

  /** A client of the server at a URL such as {@code http://localhost:8181}. */
  public static MoraineClient of(URI url) {
    return builder(url).build();
  }

  public static Builder builder(URI url) {
    return new Builder(url);
  }

  /** Throws {@link IllegalArgumentException} unless a server could be at this URL. */
  public static void checkUrl(URI url) {
    if (url.getHost() == null
        || !("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
        || url.getPort() > 65535
        || url.getRawUserInfo() != null
        || url.getRawQuery() != null
        || url.getRawFragment() != null) {
      throw new IllegalArgumentException(
          "A server's URL is http or https, without a user, a query or a fragment");
    }
  }

  /** Throws {@link IllegalArgumentException} unless the text can be sent as a bearer token. */
  public static void checkToken(String token) {
    if (!token.chars().allMatch(c -> c > ' ' && c < 127)) {
      throw new IllegalArgumentException("A token holds only visible ASCII characters");
    }
  }

  /** Every item of a list, fetched page by page as the stream is read. */
  public static <T> Stream<T> all(Function<PageRequest, Page<T>> list) {
    return StreamSupport.stream(new Pages<>(list, PageRequest.first(PAGE_SIZE)), false);
  }

  public ServerInfo info() {
    return transport.get(new Query("info"), new TypeReference<>() {});
  }

  /** Writes a backup of the catalog. Its end record tells whether it arrived whole. */
  public void backup(OutputStream out) throws IOException {
    transport.download(new Query("backup"), out);
  }

  /** Branches and tags, in the order of names. */
  public Page<Ref> refs(PageRequest page) {
    return transport.get(new Query("refs").with(page), new TypeReference<>() {});
  }

  public Page<Ref> refs(RefType type, PageRequest page) {
    return transport.get(
        new Query("refs").with("type", text(type)).with(page), new TypeReference<>() {});
  }

  /** Branches and tags whose names contain a text, ignoring case. */
  public Page<Ref> searchRefs(String search, PageRequest page) {
    return transport.get(
        new Query("refs").with("search", search).with(page), new TypeReference<>() {});
  }

  /** The move that deleted each name that is not in use now, and that contains a text, if any. */
  public Page<ReflogEntry> deletedRefs(@Nullable String search, PageRequest page) {
    return transport.get(
        new Query("deleted-refs").with("search", search).with(page), new TypeReference<>() {});
  }

  public Ref ref(String name) {
    return transport.get(new Query("ref").with("name", name), new TypeReference<>() {});
  }

  public Ref createBranch(String name, String from) {
    return createBranch(name, from, null);
  }

  /** Creates a branch that the server deletes when its lifetime ends. */
  public Ref createBranch(String name, String from, @Nullable Lifetime lifetime) {
    return transport.post(
        "refs",
        new CreateRefRequest(name, RefType.BRANCH, from, lifetime),
        new TypeReference<>() {});
  }

  /** Replaces the lifetime that a branch had, or that the policy gives it. */
  public Ref setLifetime(String branch, Lifetime lifetime) {
    return transport.post(
        "lifetimes", new LifetimeRequest(branch, lifetime), new TypeReference<>() {});
  }

  /** Removes a branch's own lifetime. One that the policy gives it then applies. */
  public Ref unsetLifetime(String branch) {
    return transport.delete(
        new Query("lifetimes").with("branch", branch), new TypeReference<>() {});
  }

  /** Brings back a deleted branch or tag, or fails with {@code PAST_RETENTION}. */
  public Ref restoreRef(RefType type, String name) {
    return transport.post(
        "ref-restores", new RestoreRefRequest(name, type), new TypeReference<>() {});
  }

  public Ref createTag(String name, String from) {
    return transport.post(
        "refs", new CreateRefRequest(name, RefType.TAG, from, null), new TypeReference<>() {});
  }

  /** Deletes a branch or tag, and returns it as it last stood. */
  public Ref deleteRef(RefType type, String name) {
    return deleteRef(type, name, null);
  }

  /** Deletes a branch or tag only if it is at the expected commit. */
  public Ref deleteRef(RefType type, String name, @Nullable String expected) {
    Query query =
        new Query("refs").with("name", name).with("type", text(type)).with("expected", expected);
    return transport.delete(query, new TypeReference<>() {});
  }

  public ReflogEntry reset(ResetRequest request) {
    return transport.post("resets", request, new TypeReference<>() {});
  }

  /** The moves of a ref, also of a deleted one, the newest first. */
  public Page<ReflogEntry> reflog(String ref, PageRequest page) {
    return transport.get(new Query("reflog").with("ref", ref).with(page), new TypeReference<>() {});
  }

  public Commit commit(String revision) {
    return transport.get(new Query("commit").with("rev", revision), new TypeReference<>() {});
  }

  /** A revision's history, the newest first; no commit comes before one of its children. */
  public Page<Commit> log(String revision, PageRequest page) {
    return log(LogRequest.of(revision), page);
  }

  /** A page may be short or empty, and still not be the last. */
  public Page<Commit> log(LogRequest request, PageRequest page) {
    return transport.get(
        new Query("log")
            .with("rev", request.revision())
            .with("table", request.table())
            .with("author", request.author())
            .with("exclude", request.exclude())
            .with(page),
        new TypeReference<>() {});
  }

  /** A table's size after each commit that changed it, the newest first. */
  public Page<TableVersion> tableVersions(String revision, String table, PageRequest page) {
    return transport.get(
        new Query("table-versions").with("rev", revision).with("table", table).with(page),
        new TypeReference<>() {});
  }

  /** The commits that changed one table or view, across its renames. */
  public Page<Commit> tableLog(String revision, String table, PageRequest page) {
    return log(LogRequest.of(revision).withTable(table), page);
  }

  public Comparison compare(String from, String to) {
    return transport.get(
        new Query("comparison").with("from", from).with("to", to), new TypeReference<>() {});
  }

  /** All namespaces, then all tables and views. */
  public Page<Entry> entries(String revision, PageRequest page) {
    return entries(EntriesRequest.of(revision), page);
  }

  /** All that is inside a namespace, at any depth. */
  public Page<Entry> entries(String revision, String namespace, PageRequest page) {
    return entries(EntriesRequest.of(revision).withNamespace(namespace), page);
  }

  /** A page of a search may be short or empty, and still not be the last. */
  public Page<Entry> entries(EntriesRequest request, PageRequest page) {
    return transport.get(
        new Query("entries")
            .with("rev", request.revision())
            .with("namespace", request.namespace())
            .with("depth", request.depth())
            .with("search", request.search())
            .with(page),
        new TypeReference<>() {});
  }

  public Description describe(String revision, String table) {
    return transport.get(
        new Query("description").with("rev", revision).with("table", table),
        new TypeReference<>() {});
  }

  public Diff diff(String from, String to, PageRequest page) {
    return transport.get(
        new Query("diff").with("from", from).with("to", to).with(page), new TypeReference<>() {});
  }

  /** What happened to the table or view that has this name in either revision. */
  public Diff tableDiff(String from, String to, String table) {
    return transport.get(
        new Query("diff").with("from", from).with("to", to).with("table", table),
        new TypeReference<>() {});
  }

  /** The rows that differ. Past the server's limits it fails with {@code LIMIT_EXCEEDED}. */
  public RowDiff rowDiff(RowDiffRequest request, PageRequest page) {
    List<String> key = request.key();
    return transport.get(
        new Query("row-diff")
            .with("from", request.from())
            .with("to", request.to())
            .with("table", request.table())
            .with("key", key == null ? null : String.join(",", key))
            .with(page),
        new TypeReference<>() {});
  }

  /** A table's first rows. Past the server's limits it fails with {@code LIMIT_EXCEEDED}. */
  public RowPreview rows(RowPreviewRequest request, int limit) {
    return transport.get(
        new Query("rows")
            .with("rev", request.revision())
            .with("table", request.table())
            .with(
                "columns", request.columns().isEmpty() ? null : String.join(",", request.columns()))
            .with("filter", request.filter())
            .with("limit", limit),
        new TypeReference<>() {});
  }

  /** Merges, or fails with the code {@code MERGE_CONFLICT} and every conflict. */
  public MergeResult merge(MergeRequest request) {
    return transport.post("merges", request, new TypeReference<>() {});
  }

  /** Undoes one commit, or a whole merge, and keeps what came later. It fails as a merge does. */
  public MergeResult revert(PickRequest request) {
    return transport.post("reverts", request, new TypeReference<>() {});
  }

  public MergeResult cherryPick(PickRequest request) {
    return transport.post("cherry-picks", request, new TypeReference<>() {});
  }

  public MergeResult rebase(RebaseRequest request) {
    return transport.post("rebases", request, new TypeReference<>() {});
  }

  public MergeResult restore(RestoreRequest request) {
    return transport.post("restores", request, new TypeReference<>() {});
  }

  /** Adds a table that shares another's files and history, but none of its later changes. */
  public Commit cloneTable(CloneRequest request) {
    return transport.post("clones", request, new TypeReference<>() {});
  }

  /** Moves a namespace and all that is in it, as one commit. */
  public Commit renameNamespace(NamespaceRenameRequest request) {
    return transport.post("namespace-renames", request, new TypeReference<>() {});
  }

  /**
   * Makes a readable preview of a merge and runs the built-in checks on it. Nothing is published.
   */
  public Audit audit(MergeRequest request) {
    return transport.post("audits", request, new TypeReference<>() {});
  }

  public PolicyClient policies() {
    return new PolicyClient(transport);
  }

  public WebhookClient webhooks() {
    return new WebhookClient(transport);
  }

  public AccessClient access() {
    return new AccessClient(transport);
  }

  public ImportClient imports() {
    return new ImportClient(transport);
  }

  public JobClient jobs() {
    return new JobClient(transport);
  }

  private static String text(RefType type) {
    return type.name().toLowerCase(Locale.ROOT);
  }

  /** The settings of a client. */
  public static final class Builder {
    private final String baseUrl;
    private final Map<String, String> headers = new HashMap<>();
    private Duration timeout = Duration.ofMinutes(10);
    private Supplier<Optional<String>> tokens = Optional::empty;
    private @Nullable SSLSocketFactory sockets;

    private Builder(URI url) {
      checkUrl(url);
      baseUrl = url.toString().replaceAll("/+$", "");
      headers.put("User-Agent", "moraine-client");
    }

    /** The author of the commits and ref moves that this client makes. */
    public Builder author(String name) {
      headers.put(ApiHeaders.AUTHOR, ApiHeaders.encode(name));
      return this;
    }

    /** Sets branches' protection aside, for a reason that each such commit or move records. */
    public Builder override(String reason) {
      headers.put(ApiHeaders.OVERRIDE, ApiHeaders.encode(reason));
      return this;
    }

    /** A bearer token, sent with every request. */
    public Builder token(String token) {
      checkToken(token);
      return tokens(() -> token);
    }

    /** Asks for the bearer token before every request, so that it can be renewed. */
    public Builder tokens(Supplier<String> source) {
      tokens =
          () -> {
            String token = source.get();
            checkToken(token);
            return Optional.of(token);
          };
      return this;
    }

    /** The certificate authorities that may vouch for an https server. */
    public Builder trust(Trust authorities) {
      sockets = authorities.sslContext().getSocketFactory();
      return this;
    }

    /** How long to wait for an answer; ten minutes unless set. */
    public Builder timeout(Duration limit) {
      timeout = limit;
      return this;
    }

    public MoraineClient build() {
      return new MoraineClient(new Transport(baseUrl, headers, tokens, sockets, timeout));
    }
  }
}
