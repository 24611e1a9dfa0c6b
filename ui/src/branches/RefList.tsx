import { GitBranchIcon, TagIcon } from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, reply, type Schemas } from "../api/client";
import { useDefaultBranch, usePaged } from "../api/queries";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { RefRow, type RefActions } from "./RefRow";

export const ROW_HEIGHT = 64;

interface Props extends RefActions {
  type: Schemas["RefType"];
  search: string | undefined;
}

/** Branches or tags in the order of names, but for the default branch, which leads. */
export function RefList({ type, search, ...actions }: Props) {
  const name = useDefaultBranch();
  const { items: listed, query } = usePaged(["refs", "list", type, search], (pageToken, signal) =>
    reply(api.GET("/api/v1/refs", { params: { query: { type, search, pageToken } }, signal })),
  );
  const isLed = type === "branch" && !search;
  const { data: defaultRef } = useQuery({
    queryKey: ["ref", name],
    queryFn: ({ signal }) => reply(api.GET("/api/v1/ref", { params: { query: { name } }, signal })),
    enabled: isLed,
    staleTime: 0,
  });
  const items = useMemo(
    () =>
      isLed && defaultRef ? [defaultRef, ...listed.filter((ref) => ref.name !== name)] : listed,
    [isLed, defaultRef, listed, name],
  );
  const isTags = type === "tag";
  return (
    <section className="box">
      <div className="box-header ref-columns muted small" aria-hidden>
        <span className="grow">{isTags ? "Tag" : "Branch"}</span>
        <span className="ref-standing">{isTags ? "Commit" : "Behind | Ahead"}</span>
        <span className="ref-actions" />
      </div>
      <PagedList
        paged={{ items, query }}
        label={isTags ? "Tags" : "Branches"}
        rowHeight={ROW_HEIGHT}
        empty={
          <EmptyState
            icon={isTags ? TagIcon : GitBranchIcon}
            title={
              search
                ? `No ${type} matches “${search}”`
                : `No ${isTags ? "tags" : "branches"} to show`
            }
          >
            {isTags && !search && (
              <p>A tag gives a lasting name to all tables as they are at one commit.</p>
            )}
          </EmptyState>
        }
      >
        {(item) => <RefRow key={item.name} item={item} {...actions} />}
      </PagedList>
    </section>
  );
}
