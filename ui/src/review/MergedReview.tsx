import { GitMergeIcon, ShieldIcon, TrashIcon } from "@primer/octicons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { queryClient, useCommit, useDefaultBranch } from "../api/queries";
import { CommitLink, RefLink, Time } from "../components/inline";
import { EmptyState, ErrorNotice, Loaded } from "../components/states";
import { revisionLabel, shortId } from "../format";
import { paths } from "../paths";
import { CheckRuns } from "./checks/CheckRuns";
import { Status } from "./publish/Status";
import { ReviewTabs } from "./ReviewTabs";
import { useTip } from "./revisions";
import { useComparison } from "./useComparison";

interface Names {
  base: string;
  head: string;
}

/** A review after its merge. The commit's parents say what it was, even once the branch is gone. */
export function MergedReview({ merged, ...names }: Names & { merged: string }) {
  return (
    <Loaded query={useCommit(merged)}>
      {(commit) => {
        const [target, source] = commit.parents;
        return target && source ? (
          <Merged {...names} {...{ commit, target, source }} />
        ) : (
          <EmptyState icon={GitMergeIcon} title={`${shortId(commit.id)} is not a merge`}>
            <Link href={paths.compare(names)}>Compare the two as they are now</Link>
          </EmptyState>
        );
      }}
    </Loaded>
  );
}

function Merged({
  base,
  head,
  commit,
  target,
  source,
}: Names & { commit: Schemas["Commit"]; target: string; source: string }) {
  const comparison = useComparison(target, source);
  return (
    <>
      <section className="box publish merged" aria-label="The merge">
        <Status
          icon={GitMergeIcon}
          tone="done"
          title={`Merged into ${revisionLabel(base)}`}
          action={
            <Link className="button" href={paths.commit(commit.id, base)}>
              View the commit
            </Link>
          }
        >
          {commit.author} merged <CommitLink id={source} /> into <RefLink name={base} /> as{" "}
          <CommitLink id={commit.id} rev={base} />, <Time value={commit.time} />.
        </Status>
        <Leftover base={base} head={head} source={source} />
      </section>
      <Loaded query={comparison}>
        {(comparison) => (
          <ReviewTabs
            comparison={comparison}
            head={base}
            checks={
              <CheckRuns
                of={{ commit: commit.id }}
                empty={<EmptyState icon={ShieldIcon} title="No check ran on this merge" />}
              />
            }
          />
        )}
      </Loaded>
    </>
  );
}

/** Offers to delete the head, if it is a branch that holds nothing more than was merged. */
function Leftover({ base, head, source }: Names & { source: string }) {
  const defaultBranch = useDefaultBranch();
  const { data: tip } = useTip(head);
  const { data: protection } = useQuery({
    queryKey: ["review", "protection", head],
    queryFn: ({ signal }) =>
      reply(api.GET("/api/v1/protection", { params: { query: { branch: head } }, signal })),
    enabled: tip?.type === "branch",
  });
  const deletion = useMutation({
    mutationFn: () =>
      reply(
        api.DELETE("/api/v1/refs", {
          params: { query: { name: head, type: "branch", expected: source } },
        }),
      ),
    onSettled: () => queryClient.invalidateQueries(),
  });
  if (deletion.isSuccess) {
    return (
      <p className="publish-form" role="status">
        <span>
          {head} was deleted.{" "}
          <Link href={paths.branches({ view: "deleted", q: head })}>Deleted branches</Link> can be
          brought back.
        </span>
      </p>
    );
  }
  if (tip?.type !== "branch" || head === defaultBranch) return null;
  if (tip.commit !== source) {
    return (
      <p className="publish-form">
        <span>
          {head} has moved since.{" "}
          <Link href={paths.compare({ base, head })}>Review what is new</Link>
        </span>
      </p>
    );
  }
  if (!protection?.directWrites || protection.checks.length > 0) return null;
  return (
    <div className="publish-form">
      <ErrorNotice error={deletion.error} />
      <div className="row wrap">
        <span className="grow">All of {head} has been merged, so it can be deleted.</span>
        <button
          type="button"
          className="button danger"
          disabled={deletion.isPending}
          onClick={() => deletion.mutate()}
        >
          <TrashIcon /> Delete branch
        </button>
      </div>
    </div>
  );
}
