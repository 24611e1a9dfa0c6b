import { AlertIcon, GitCompareIcon, InfoIcon, ShieldIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { CommitLink, RefLink } from "../components/inline";
import { EmptyState, Loaded } from "../components/states";
import { count, revisionLabel, shortId } from "../format";
import { paths } from "../paths";
import { tally } from "./checks/CheckList";
import { CheckRuns } from "./checks/CheckRuns";
import { merge } from "./publish/operations";
import { ProposalChecks } from "./publish/ProposalChecks";
import { PublishBox } from "./publish/PublishBox";
import { useProposal, type Proposal } from "./publish/useProposal";
import { ReviewTabs } from "./ReviewTabs";
import { useMove, usePinned, type Pinned } from "./revisions";
import { useComparison, type Comparison } from "./useComparison";
import { useUrlQuery } from "../components/useUrlQuery";

/** Resolves each side once. All that follows is about those two commits. */
export function OpenReview(names: { base: string; head: string }) {
  const base = usePinned(names.base);
  const head = usePinned(names.head);
  const { replace } = useUrlQuery();
  const onUpdateHead = () => {
    // Sides were chosen for other changes.
    replace({ ours: undefined, theirs: undefined });
    void base.refetch();
    void head.refetch();
  };
  const onUpdateBase = () => void base.refetch();
  return (
    <Loaded query={base}>
      {(base) => (
        <Loaded query={head}>
          {(head) => <Related {...{ base, head, onUpdateBase, onUpdateHead }} />}
        </Loaded>
      )}
    </Loaded>
  );
}

interface Props {
  base: Pinned;
  head: Pinned;
  onUpdateBase: () => void;
  onUpdateHead: () => void;
}

function Related(props: Props) {
  const { base, head, onUpdateHead } = props;
  const query = useComparison(base.commit, head.commit);
  const move = useMove(head);
  const notice = move !== undefined && <HeadMoved head={head} to={move} onReview={onUpdateHead} />;
  return (
    <Loaded query={query}>
      {(comparison) =>
        comparison.ahead > 0 ? (
          <Review
            {...props}
            key={head.commit}
            comparison={comparison}
            hasHeadMoved={move !== undefined}
            notice={notice}
          />
        ) : (
          <>
            {notice}
            <div className="box">
              <EmptyState icon={GitCompareIcon} title="There is nothing to merge">
                <p>
                  {revisionLabel(base.name)} has every commit of {revisionLabel(head.name)}.
                </p>
                {comparison.behind > 0 && (
                  <Link href={paths.compare({ base: head.name, head: base.name })}>
                    See the {count(comparison.behind, "commit")} that only{" "}
                    {revisionLabel(base.name)} has
                  </Link>
                )}
              </EmptyState>
            </div>
          </>
        )
      }
    </Loaded>
  );
}

function Review({
  base,
  head,
  comparison,
  hasHeadMoved,
  notice,
  onUpdateBase,
}: Props & { comparison: Comparison; hasHeadMoved: boolean; notice: ReactNode }) {
  const { params, replace } = useUrlQuery();
  // Once the reader has been told of the move, the reviewed commit is merged by its id.
  const source = hasHeadMoved ? { ...head, type: undefined } : head;
  const proposal = useProposal(merge(source, base), (merged) =>
    replace({ merged, ours: undefined, theirs: undefined }),
  );
  const canMerge = base.type === "branch";
  const checks = proposal.verdict.data?.checks;
  return (
    <>
      <p className="muted">
        <RefLink name={head.name} /> at <CommitLink id={head.commit} rev={head.name} /> is{" "}
        <b>{count(comparison.ahead, "commit")} ahead</b> of <RefLink name={base.name} /> and{" "}
        <b>{count(comparison.behind, "commit")} behind</b>.
      </p>
      {canMerge ? (
        <PublishBox
          proposal={proposal}
          onUpdateTarget={onUpdateBase}
          areChecksHidden={params.get("tab") === "checks"}
          sourceNotice={notice}
        />
      ) : (
        <>
          {notice}
          <div className="notice">
            <InfoIcon />
            {revisionLabel(base.name)} is not a branch, so this only compares. To merge, choose a
            branch as the base.
          </div>
        </>
      )}
      <ReviewTabs
        comparison={comparison}
        head={head.name}
        checkCount={checks?.length}
        checks={canMerge && <Checks proposal={proposal} source={head.commit} />}
      />
    </>
  );
}

function HeadMoved({
  head,
  to,
  onReview,
}: {
  head: Pinned;
  to: string | null;
  onReview: () => void;
}) {
  return (
    <div className="notice warning head-moved" role="alert">
      <AlertIcon />
      <p className="grow">
        <b>
          {head.name} has {to ? `moved to ${shortId(to)}` : "been deleted"}.
        </b>{" "}
        This page still shows {shortId(head.commit)}, and a merge publishes only that commit.
      </p>
      {to && (
        <button type="button" className="button" onClick={onReview}>
          Review the new commit
        </button>
      )}
    </div>
  );
}

function Checks({ proposal, source }: { proposal: Proposal; source: string }) {
  const { data, isFetching, dataUpdatedAt } = proposal.verdict;
  const branch = proposal.operation.target.name;
  return (
    <>
      {data?.checks.length ? (
        <div className="box check-runs">
          <div className="box-header">
            <h2>{tally(data.checks)}</h2>
          </div>
          <ProposalChecks proposal={proposal} />
        </div>
      ) : data?.state === "ready" ? (
        <EmptyState icon={ShieldIcon} title={`${branch} has no checks`}>
          <p>
            The <Link href={paths.admin()}>policy</Link> names the checks that a merge must pass.
          </p>
        </EmptyState>
      ) : (
        <EmptyState
          icon={ShieldIcon}
          title={isFetching ? "Checks are running" : "No check has run"}
        >
          <p>Checks run on the result of a merge without conflicts.</p>
        </EmptyState>
      )}
      {!isFetching && <CheckRuns key={dataUpdatedAt} of={{ branch }} source={source} />}
    </>
  );
}
