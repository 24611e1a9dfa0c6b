import { useSyncExternalStore } from "react";
import { api, ApiFailure, setCredentials } from "../api/client";
import { queryClient } from "../api/queries";

const KEY = "moraine.login";
export const SIGN_IN_QUERY = "sign-in";
export const SIGN_IN_PATH = "/sign-in";

export interface Provider {
  issuer: string;
  clientId: string;
}

export interface Renewal {
  provider: Provider;
  refreshToken: string;
  /** Both in milliseconds since 1970. */
  dueAt: number;
  expiresAt: number;
}

export interface Login {
  token: string;
  renewal?: Renewal;
}

interface State {
  login?: Login;
  /** Why the last login ended, unless its user signed out. */
  reason?: string;
}

let state: State = { login: stored() };
let renewing: Promise<void> | undefined;
const listeners = new Set<() => void>();

function stored(): Login | undefined {
  try {
    const login = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Login | null;
    return typeof login?.token === "string" ? login : undefined;
  } catch {
    return undefined;
  }
}

function change(next: State) {
  state = next;
  if (next.login) sessionStorage.setItem(KEY, JSON.stringify(next.login));
  else sessionStorage.removeItem(KEY);
  listeners.forEach((listener) => listener());
}

/** What one principal was shown must not be shown to the next. */
function changePrincipal(next: State) {
  change(next);
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SIGN_IN_QUERY });
  queryClient.getMutationCache().clear();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useLogin(): State {
  return useSyncExternalStore(subscribe, () => state);
}

/** Keeps the login for this tab, once the server has accepted its token. */
export async function signIn(login: Login) {
  if (!/^[!-~]+$/.test(login.token)) {
    throw new Error("That is not a token: it holds a space, or a character that no token has");
  }
  try {
    await api.GET("/api/v1/identity", { headers: { Authorization: `Bearer ${login.token}` } });
  } catch (error) {
    // The hint of a 401 is for the command line and for engines.
    throw error instanceof ApiFailure && error.status === 401 ? new Error(error.message) : error;
  }
  changePrincipal({ login });
}

export function signOut() {
  const renewal = state.login?.renewal;
  changePrincipal({});
  // The tab has forgotten the refresh token, whether or not the provider hears of it.
  if (renewal) import("./oidc").then((oidc) => oidc.revoke(renewal)).catch(() => undefined);
}

async function renew(login: Login, renewal: Renewal) {
  try {
    const renewed = await (await import("./oidc")).renew(renewal);
    if (state.login !== login) return;
    if (renewed) change({ login: renewed });
    else changePrincipal({ reason: "Your sign-in at the identity provider has ended" });
  } catch {
    if (Date.now() < renewal.expiresAt) return;
    throw new ApiFailure(0, {
      code: "NO_ANSWER",
      message: "The identity provider did not renew your sign-in",
      hint: "Nothing was sent to Moraine. Try again, or sign out and in.",
    });
  }
}

setCredentials({
  async token() {
    const { login } = state;
    if (login?.renewal && Date.now() >= login.renewal.dueAt) {
      // A provider may take each refresh token only once.
      renewing ??= renew(login, login.renewal).finally(() => (renewing = undefined));
      await renewing;
    }
    return state.login?.token;
  },
  refused(reason) {
    if (state.login) changePrincipal({ reason });
    // The server may have been started again, now with authentication.
    else
      void queryClient
        .getQueryCache()
        .find({ queryKey: [SIGN_IN_QUERY] })
        ?.fetch()
        .catch(() => undefined);
  },
});
