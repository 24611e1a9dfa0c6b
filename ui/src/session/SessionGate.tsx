import type { ReactNode } from "react";
import { Redirect, useLocation } from "wouter";
import { ErrorState, Loading } from "../components/states";
import { SIGN_IN_PATH, useLogin } from "./login";
import { useSignInSettings } from "./queries";
import { SignInPage } from "./SignInPage";
import "./session.css";

/** Shows the sign-in page in place of any other, and leaves the URL as it is for afterwards. */
export function SessionGate({ children }: { children: ReactNode }) {
  const { data: settings, error, refetch } = useSignInSettings();
  const { login, reason } = useLogin();
  const [path] = useLocation();
  if (!settings) {
    return (
      <main>
        <h1 className="visually-hidden">Moraine</h1>
        {error ? <ErrorState error={error} retry={refetch} /> : <Loading />}
      </main>
    );
  }
  if (settings.mode !== "none" && !login) return <SignInPage settings={settings} reason={reason} />;
  return path === SIGN_IN_PATH ? <Redirect to="/" replace /> : children;
}
