import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { ErrorNotice } from "../components/states";
import { SIGN_IN_PATH, signIn, type Provider } from "./login";

function isBackFromProvider(): boolean {
  const { pathname, search } = window.location;
  return pathname === SIGN_IN_PATH && new URLSearchParams(search).has("state");
}

export function SingleSignOn({ provider, scope }: { provider: Provider; scope: string }) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (step: "start" | "finish") => {
      const oidc = await import("./oidc");
      await (step === "start" ? oidc.start(provider, scope) : signIn(await oidc.finish(provider)));
    },
  });
  const isCodeSpent = useRef(false);
  useEffect(() => {
    if (isCodeSpent.current || !isBackFromProvider()) return;
    isCodeSpent.current = true;
    mutate("finish");
  }, [mutate]);
  return (
    <>
      <div className="box box-body stack">
        <ErrorNotice error={error} />
        <button
          type="button"
          className="button primary"
          disabled={isPending}
          onClick={() => mutate("start")}
        >
          {isPending ? "Signing in…" : "Continue with single sign-on"}
        </button>
        <p className="muted small">at {new URL(provider.issuer).host}</p>
      </div>
      <p className="muted">or</p>
    </>
  );
}
