import { InfoIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { ErrorNotice } from "../components/states";
import { useTitle } from "../components/useTitle";
import logo from "../shell/logo.svg";
import { signIn } from "./login";
import { SingleSignOn } from "./SingleSignOn";

interface Props {
  settings: Schemas["SignIn"];
  reason: string | undefined;
}

export function SignInPage({ settings: { issuer, clientId, scope }, reason }: Props) {
  useTitle("Sign in");
  const [token, setToken] = useState("");
  const attempt = useMutation({ mutationFn: () => signIn({ token: token.trim() }) });
  const provider = issuer && clientId ? { issuer, clientId } : undefined;
  return (
    <main className="sign-in stack">
      <img src={logo} alt="" width={48} height={48} />
      <h1>Sign in to Moraine</h1>
      {reason && attempt.isIdle && (
        <div className="notice warning" role="status">
          <InfoIcon />
          <div>
            <strong>You were signed out</strong>
            <div>{reason}</div>
          </div>
        </div>
      )}
      {provider && <SingleSignOn provider={provider} scope={scope ?? "openid"} />}
      <form
        className="box box-body stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate();
        }}
      >
        <label className="field">
          <span>Token</span>
          <input
            type="password"
            autoComplete="off"
            required
            pattern=".*\S.*"
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        <ErrorNotice error={attempt.error} />
        <button className={provider ? "button" : "button primary"} disabled={attempt.isPending}>
          {provider ? "Sign in with a token" : "Sign in"}
        </button>
      </form>
      <p className="muted small">
        An administrator gives out tokens. The first is the server’s{" "}
        <code>MORAINE_ADMIN_TOKEN</code>. You stay signed in for as long as this tab is open.
      </p>
      {issuer && !provider && (
        <p className="muted small">
          For single sign-on, start the server with <code>--oidc-client-id</code>.
        </p>
      )}
    </main>
  );
}
