import * as oauth from "oauth4webapi";
import { navigate } from "wouter/use-browser-location";
import { SIGN_IN_PATH, type Login, type Provider, type Renewal } from "./login";

const KEY = "moraine.sign-in";
const TIMEOUT_MILLIS = 15_000;
const RENEWED_AFTER_SHARE = 0.8;
const ASSUMED_LIFE_SECONDS = 300;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** What the tab remembers while it is away at the provider. */
interface Attempt {
  state: string;
  verifier: string;
  returnTo: string;
}

function isPlainLoopback(url: URL): boolean {
  return url.protocol === "http:" && LOOPBACK.test(url.hostname);
}

function redirectUri(): string {
  return window.location.origin + SIGN_IN_PATH;
}

async function discover({ issuer, clientId }: Provider) {
  const url = new URL(issuer);
  const options = {
    [oauth.allowInsecureRequests]: isPlainLoopback(url),
    signal: AbortSignal.timeout(TIMEOUT_MILLIS),
  };
  const server = await oauth.processDiscoveryResponse(
    url,
    await oauth.discoveryRequest(url, options),
  );
  return { server, client: { client_id: clientId }, options };
}

function loginOf(
  provider: Provider,
  tokens: oauth.TokenEndpointResponse,
  earlierRefreshToken?: string,
): Login {
  const refreshToken = tokens.refresh_token ?? earlierRefreshToken;
  const life = (tokens.expires_in ?? ASSUMED_LIFE_SECONDS) * 1000;
  const now = Date.now();
  return {
    token: tokens.access_token,
    renewal: refreshToken
      ? { provider, refreshToken, dueAt: now + life * RENEWED_AFTER_SHARE, expiresAt: now + life }
      : undefined,
  };
}

function explained(error: unknown, { issuer }: Provider): Error {
  if (
    error instanceof oauth.AuthorizationResponseError ||
    error instanceof oauth.ResponseBodyError
  ) {
    return new Error(`The identity provider refused: ${error.error_description ?? error.error}`);
  }
  // A browser does not tell a page whether the network or CORS stopped its request.
  if (error instanceof TypeError || error instanceof DOMException) {
    return new Error(
      `No answer came from ${issuer}. See that it is up, and that its client allows the web origin ${window.location.origin}`,
    );
  }
  return new Error(`The sign-in failed: ${error instanceof Error ? error.message : String(error)}`);
}

/** Browsers take `//host` and `/\host` for another site. */
function ownPath(path: string): string {
  return /^\/(?![/\\])\S*$/.test(path) && !path.startsWith(SIGN_IN_PATH) ? path : "/";
}

/** Leaves for the provider's page, which sends the browser back to {@link finish}. */
export async function start(provider: Provider, scope: string) {
  if (!window.isSecureContext) throw new Error("Single sign-on needs this page to be on https");
  try {
    const { server, options } = await discover(provider);
    if (!server.authorization_endpoint) throw new Error("the provider has no page to sign in on");
    const page = new URL(server.authorization_endpoint);
    if (
      page.protocol !== "https:" &&
      !(options[oauth.allowInsecureRequests] && isPlainLoopback(page))
    ) {
      throw new Error("the provider's page is not on https");
    }
    const { pathname, search, hash } = window.location;
    const attempt: Attempt = {
      state: oauth.generateRandomState(),
      verifier: oauth.generateRandomCodeVerifier(),
      returnTo: pathname + search + hash,
    };
    const query = {
      response_type: "code",
      client_id: provider.clientId,
      redirect_uri: redirectUri(),
      scope,
      state: attempt.state,
      code_challenge: await oauth.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: "S256",
    };
    for (const [name, value] of Object.entries(query)) page.searchParams.set(name, value);
    sessionStorage.setItem(KEY, JSON.stringify(attempt));
    window.location.assign(page);
  } catch (error) {
    throw explained(error, provider);
  }
}

/** Trades the code in the page's URL for tokens, and puts back the URL that was asked for. */
export async function finish(provider: Provider): Promise<Login> {
  const answer = new URLSearchParams(window.location.search);
  const attempt = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Attempt | null;
  sessionStorage.removeItem(KEY);
  navigate(ownPath(attempt?.returnTo ?? "/"), { replace: true });
  if (!attempt) throw new Error("This sign-in was not started in this tab. Start it again");
  try {
    const { server, client, options } = await discover(provider);
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      oauth.None(),
      oauth.validateAuthResponse(server, client, answer, attempt.state),
      redirectUri(),
      attempt.verifier,
      options,
    );
    return loginOf(
      provider,
      await oauth.processAuthorizationCodeResponse(server, client, response),
    );
  } catch (error) {
    throw explained(error, provider);
  }
}

/** Gives nothing if the provider refuses, and throws if it could not say. */
export async function renew({ provider, refreshToken }: Renewal): Promise<Login | undefined> {
  const { server, client, options } = await discover(provider);
  const response = await oauth.refreshTokenGrantRequest(
    server,
    client,
    oauth.None(),
    refreshToken,
    options,
  );
  if (response.status === 400 || response.status === 401) return undefined;
  return loginOf(
    provider,
    await oauth.processRefreshTokenResponse(server, client, response),
    refreshToken,
  );
}

export async function revoke({ provider, refreshToken }: Renewal) {
  const { server, client, options } = await discover(provider);
  if (server.revocation_endpoint) {
    await oauth.revocationRequest(server, client, oauth.None(), refreshToken, options);
  }
}
