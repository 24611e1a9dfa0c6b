import { GitPullRequestIcon, HistoryIcon } from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, reply } from "../api/client";
import { useCommit, useDefaultBranch } from "../api/queries";
import { CommitLink, Time } from "../components/inline";
import { RevisionPicker } from "../components/RevisionPicker";
import { Loaded } from "../components/states";
import { useDebounced } from "../components/useDebounced";
import { useTitle } from "../components/useTitle";
import { count, dottedName, formatNumber, revisionLabel, subjectOf } from "../format";
import { paths, useParam } from "../paths";
import "./browse.css";
import { SearchResults } from "./EntryList";
import { NamespaceTree, type Selection } from "./NamespaceTree";
import { useNamedRef, type Place } from "./queries";

interface Props {
  selection: Selection;
  children: (place: Place) => ReactNode;
}

/** What a namespace's page and a table's share: the picker, the tree, the search and the head. */
export function Workspace({ selection, children }: Props) {
  const defaultBranch = useDefaultBranch();
  const [rev, setRev] = useParam("rev");
  const [typed, setTyped] = useParam("q");
  const search = useDebounced(typed?.trim());
  const revision = rev ?? defaultBranch;
  const commit = useCommit(revision);
  const place = commit.isSuccess ? { rev, revision, commit: commit.data } : undefined;
  useTitle(`${dottedName(selection.parts) || "Tables"} at ${revisionLabel(revision)}`);
  return (
    <div className="workspace">
      <div className="workspace-side">
        <RevisionPicker label="Revision" isLabelHidden value={revision} onChange={setRev} />
        <input
          type="search"
          aria-label="Search all names"
          placeholder="Search all names"
          value={typed ?? ""}
          onChange={(event) => setTyped(event.target.value, { replace: true })}
        />
        {place && <NamespaceTree key={place.commit.id} place={place} selection={selection} />}
      </div>
      <div className="stack">
        <div className="row wrap workspace-title">
          <Breadcrumbs rev={rev} parts={selection.parts} />
          {place && revision !== defaultBranch && <Divergence place={place} base={defaultBranch} />}
        </div>
        <Loaded query={commit}>
          {() =>
            place && (
              <>
                <Head place={place} />
                {typed && search ? (
                  <SearchResults place={place} search={search} />
                ) : (
                  children(place)
                )}
              </>
            )
          }
        </Loaded>
        {commit.isError && revision !== defaultBranch && (
          <Link href={paths.browse()} className="button workspace-exit">
            Browse {defaultBranch}
          </Link>
        )}
      </div>
    </div>
  );
}

function Breadcrumbs({ rev, parts }: { rev: string | undefined; parts: string[] }) {
  const labels = ["Tables", ...parts];
  return (
    <nav className="breadcrumbs grow" aria-label="Breadcrumbs">
      <ol>
        {labels.map((label, depth) => (
          <li key={depth}>
            {depth === parts.length ? (
              <h1 aria-current="page">{label}</h1>
            ) : (
              <Link href={paths.browse({ rev, ns: dottedName(parts.slice(0, depth)) })}>
                {label}
              </Link>
            )}
          </li>
        ))}
      </ol>
    </nav>
  );
}

function Divergence({ place, base }: { place: Place; base: string }) {
  const isBranch = useNamedRef(place.revision).data?.type === "branch";
  const query = { from: base, to: place.commit.id };
  const { data } = useQuery({
    queryKey: ["browse", "comparison", query],
    queryFn: ({ signal }) => reply(api.GET("/api/v1/comparison", { params: { query }, signal })),
    enabled: isBranch,
  });
  return (
    isBranch && (
      <>
        {data && (
          <span className="muted">
            {count(data.ahead, "commit")} ahead, {formatNumber(data.behind)} behind
          </span>
        )}
        <Link href={paths.compare({ base, head: place.revision })} className="button">
          <GitPullRequestIcon />
          Compare with {base}
        </Link>
      </>
    )
  );
}

function Head({ place: { rev, commit } }: { place: Place }) {
  return (
    <section className="head-commit" aria-label="Head commit">
      <strong className="truncate">{commit.author}</strong>
      <span className="grow truncate" title={commit.message}>
        {subjectOf(commit.message)}
      </span>
      <CommitLink id={commit.id} rev={rev} />
      <span className="muted">
        <Time value={commit.time} />
      </span>
      <Link href={paths.history({ rev })} className="plain row">
        <HistoryIcon />
        Commits
      </Link>
    </section>
  );
}
