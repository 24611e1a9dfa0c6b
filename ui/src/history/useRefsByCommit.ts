import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, reply, type Schemas } from "../api/client";
import { useDefaultBranch } from "../api/queries";

const PAGE_SIZE = 1000;
const MAX_PAGES = 10;

type Ref = Schemas["Ref"];

async function fetchRefs(signal: AbortSignal) {
  const refs: Ref[] = [];
  let pageToken: string | undefined;
  for (let pages = 0; pages < MAX_PAGES && (pages === 0 || pageToken); pages++) {
    const query = { limit: PAGE_SIZE, pageToken };
    const page: { items: Ref[]; nextPageToken?: string } = await reply(
      api.GET("/api/v1/refs", { params: { query }, signal }),
    );
    refs.push(...page.items);
    pageToken = page.nextPageToken;
  }
  return { refs, isPartial: pageToken !== undefined };
}

/** Each commit's refs: the one that is shown, the default branch, tags, then other branches. */
export function useRefsByCommit(shown: string) {
  const defaultBranch = useDefaultBranch();
  const { data, isError } = useQuery({
    queryKey: ["refs", "labels"],
    queryFn: ({ signal }) => fetchRefs(signal),
    staleTime: 0,
  });
  const byCommit = useMemo(() => {
    const rank = ({ name, type }: Ref) =>
      [name === shown, name === defaultBranch, type === "tag", true].indexOf(true);
    const groups = new Map<string, Ref[]>();
    for (const ref of data?.refs.toSorted((one, other) => rank(one) - rank(other)) ?? []) {
      const group = groups.get(ref.commit);
      if (group) group.push(ref);
      else groups.set(ref.commit, [ref]);
    }
    return groups;
  }, [data, shown, defaultBranch]);
  return { byCommit, isPartial: isError || Boolean(data?.isPartial) };
}
