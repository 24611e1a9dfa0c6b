import { useQuery } from "@tanstack/react-query";
import { api, reply } from "../api/client";
import { SIGN_IN_QUERY } from "./login";

/** Pages are shown only once this is known. */
export function useSignInSettings() {
  return useQuery({
    queryKey: [SIGN_IN_QUERY],
    queryFn: () => reply(api.GET("/api/v1/sign-in")),
    staleTime: "static",
  });
}

export function useIsAuthenticating(): boolean {
  return useSignInSettings().data?.mode !== "none";
}

export function useIdentity() {
  return useQuery({
    queryKey: ["identity"],
    queryFn: ({ signal }) => reply(api.GET("/api/v1/identity", { signal })),
  });
}
