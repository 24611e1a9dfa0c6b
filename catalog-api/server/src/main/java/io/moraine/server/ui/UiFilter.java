package io.moraine.server.ui;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.ErrorReplies;
import io.moraine.server.identity.OidcSettings;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Answers a browser's requests for the UI. It comes before authentication, since the sign-in page
 * is among them, and it answers them itself, so none can reach a route without a token.
 */
@Singleton
final class UiFilter {
  /** After admission, and before authentication. */
  private static final int PRIORITY = 8_500;

  private static final Pattern SERVERS_OWN =
      Pattern.compile("/(api|iceberg|q)(/.*)?", Pattern.DOTALL);
  private static final Pattern ASSET = Pattern.compile("/assets(/.*)?", Pattern.DOTALL);
  private static final Pattern GZIP =
      Pattern.compile("(?i)(^|,) *gzip *(; *q=(1|0\\.0*[1-9])|,|$)");

  private final Bundle bundle = new Bundle();
  private final String securityPolicy;

  UiFilter(ServerSettings settings) {
    OidcSettings oidc = settings.auth().oidc();
    securityPolicy = securityPolicy(oidc == null ? null : URI.create(oidc.issuer()));
  }

  /** To sign in, the page asks the OIDC provider for its settings and for tokens. */
  static String securityPolicy(@Nullable URI issuer) {
    String provider =
        issuer == null
            ? ""
            : " %s://%s%s"
                .formatted(
                    issuer.getScheme(),
                    issuer.getHost(),
                    issuer.getPort() < 0 ? "" : ":" + issuer.getPort());
    return String.join(
        "; ",
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data:",
        "font-src 'self'",
        "connect-src 'self'" + provider,
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'");
  }

  void register(@Observes Filters filters) {
    filters.register(this::serve, PRIORITY);
  }

  private void serve(RoutingContext http) {
    HttpMethod method = http.request().method();
    String path = http.normalizedPath();
    boolean isAsset = ASSET.matcher(path).matches();
    boolean isPage = !isAsset && (path.equals("/") || header(http, "Accept").contains("text/html"));
    if (!(method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD))
        || SERVERS_OWN.matcher(path).matches()
        || !(isAsset || isPage || Bundle.couldHold(path))) {
      http.next();
      return;
    }
    http.vertx()
        .executeBlocking(
            () ->
                bundle.find(path).or(() -> isPage ? Optional.of(bundle.index()) : Optional.empty()),
            false)
        .onComplete(
            found ->
                found.ifPresentOrElse(
                    // An asset's name holds a hash of its content.
                    file ->
                        send(
                            http,
                            file,
                            isAsset ? "public, max-age=31536000, immutable" : "no-store"),
                    () ->
                        ErrorReplies.send(
                            http,
                            new CatalogException(
                                    ErrorCode.NO_SUCH_ROUTE, "The UI has no file " + path)
                                .withHint("If the server was upgraded, reload the page."))),
            http::fail);
  }

  private void send(RoutingContext http, UiFile file, String caching) {
    HttpServerResponse response = http.response();
    Buffer body = file.plain();
    if (GZIP.matcher(header(http, "Accept-Encoding")).find()) {
      response.putHeader("Content-Encoding", "gzip");
      body = file.gzipped();
    }
    http.request().resume();
    response
        .putHeader("Content-Type", file.type())
        .putHeader("Content-Length", Integer.toString(body.length()))
        .putHeader("Cache-Control", caching)
        .putHeader("Vary", "Accept-Encoding")
        .putHeader("Content-Security-Policy", securityPolicy)
        .putHeader("X-Content-Type-Options", "nosniff")
        // Under no-referrer, browsers may send "Origin: null", which LoopbackGuard refuses.
        .putHeader("Referrer-Policy", "same-origin")
        .end(body);
  }

  private static String header(RoutingContext http, String name) {
    return String.join(",", http.request().headers().getAll(name));
  }
}
