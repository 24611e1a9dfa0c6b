import { AlertIcon, ChecklistIcon, FileDiffIcon, GitCommitIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, reply } from "../api/client";
import { usePaged } from "../api/queries";
import { CommitLink, Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { Tabs } from "../components/Tabs";
import { formatNumber, subjectOf } from "../format";
import { paths } from "../paths";
import { Changes, useChanges } from "./changes/Changes";
import type { Comparison } from "./useComparison";
import { useUrlQuery } from "../components/useUrlQuery";

interface Props {
  comparison: Comparison;
  head: string;
  /** Without it there is no such tab. */
  checks: ReactNode;
  checkCount?: number;
}

export function ReviewTabs({ comparison, head, checks, checkCount }: Props) {
  const { params, hrefWith } = useUrlQuery();
  const asked = params.get("tab");
  const tab = asked === "commits" || (asked === "checks" && checks) ? asked : undefined;
  const changes = useChanges(comparison.range);
  const more = changes.query.hasNextPage ? "+" : "";
  const tabs = [
    {
      id: undefined,
      label: "Tables",
      icon: FileDiffIcon,
      counter: changes.query.isSuccess ? formatNumber(changes.items.length) + more : undefined,
    },
    {
      id: "commits",
      label: "Commits",
      icon: GitCommitIcon,
      counter: formatNumber(comparison.ahead),
    },
    ...(checks
      ? [{ id: "checks", label: "Checks", icon: ChecklistIcon, counter: checkCount?.toString() }]
      : []),
  ];
  return (
    <>
      <Tabs
        label="Review"
        tabs={tabs.map(({ id, ...look }) => ({
          ...look,
          href: hrefWith({ tab: id }),
          isCurrent: id === tab,
        }))}
      />
      {tab === "commits" ? (
        <Commits comparison={comparison} head={head} />
      ) : tab === "checks" ? (
        checks
      ) : (
        <>
          <StartNotice comparison={comparison} />
          <Changes range={comparison.range} changes={changes} />
        </>
      )}
    </>
  );
}

function StartNotice({ comparison: { isDirect, mergeBases, range } }: { comparison: Comparison }) {
  if (!isDirect && mergeBases.length === 1) return null;
  return (
    <div className="notice warning">
      <AlertIcon />
      {isDirect ? (
        <p>
          The commit at which the two parted is past retention, so these are all differences between
          base and head. What only the base changed shows here in reverse, and a merge keeps it.
        </p>
      ) : (
        <p>
          The two have been merged into each other, and have {mergeBases.length} merge bases. These
          are the changes since <CommitLink id={range.from} />, and the base may have some of them
          already.
        </p>
      )}
    </div>
  );
}

function Commits({ comparison: { from, to }, head }: { comparison: Comparison; head: string }) {
  const commits = usePaged(["review", "commits", from, to], (pageToken, signal) =>
    reply(
      api.GET("/api/v1/log", { params: { query: { rev: to, exclude: from, pageToken } }, signal }),
    ),
  );
  return (
    <div className="box">
      <PagedList
        paged={commits}
        label="Commits"
        rowHeight={56}
        empty={<EmptyState icon={GitCommitIcon} title="No commits" />}
      >
        {(commit) => (
          <>
            <GitCommitIcon className="octicon muted" />
            <div className="grow">
              <div className="truncate">
                <Link className="plain" href={paths.commit(commit.id, head)}>
                  {subjectOf(commit.message)}
                </Link>
              </div>
              <div className="muted small truncate">
                {commit.author}, <Time value={commit.time} />
              </div>
            </div>
            <CommitLink id={commit.id} rev={head} />
          </>
        )}
      </PagedList>
    </div>
  );
}
