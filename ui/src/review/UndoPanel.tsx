import { InfoIcon, XIcon } from "@primer/octicons-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { useDefaultBranch } from "../api/queries";
import { RevisionPicker } from "../components/RevisionPicker";
import { Loaded } from "../components/states";
import { count, revisionLabel } from "../format";
import { paths } from "../paths";
import { restore, revert, type Operation } from "./publish/operations";
import { PublishBox } from "./publish/PublishBox";
import { useProposal } from "./publish/useProposal";
import { RestoreScope, type Scope } from "./RestoreScope";
import { usePinned } from "./revisions";
import { useUrlQuery } from "../components/useUrlQuery";

interface Props {
  action: "revert" | "restore";
  commit: string;
  rev: string | undefined;
}

/** Reverts a commit, or restores tables from it, on a chosen branch and after a dry run. */
export function UndoPanel({ action, commit, rev }: Props) {
  const defaultBranch = useDefaultBranch();
  const { params, replace } = useUrlQuery();
  const onto = params.get("onto") || rev || defaultBranch;
  const target = usePinned(onto);
  const scope: Scope = params.has("all") ? "all" : params.getAll("table");
  const [isEditing, setEditing] = useState(false);
  const isChoosing = action === "restore" && (isEditing || scope.length === 0);
  return (
    <>
      <section className="box" aria-label={action === "revert" ? "Revert" : "Restore"}>
        <div className="box-header">
          <h2>{action === "revert" ? "Revert this commit" : "Restore from this commit"}</h2>
          <RevisionPicker
            label="on"
            onlyBranches
            value={onto}
            onChange={(onto) => replace({ onto, ours: undefined, theirs: undefined })}
          />
          <span className="grow" />
          <Link className="button quiet" aria-label="Cancel" href={paths.commit(commit, rev)}>
            <XIcon />
          </Link>
        </div>
        <div className="box-body">
          {action === "revert" ? (
            <p>A new commit undoes this one in all of its tables, and keeps what came later.</p>
          ) : isChoosing ? (
            <RestoreScope
              commit={commit}
              initial={scope}
              onChoose={(next) => {
                replace(
                  next === "all"
                    ? { all: "true", table: undefined }
                    : { all: undefined, table: next },
                );
                setEditing(false);
              }}
            />
          ) : (
            <div className="row">
              <p className="grow">
                A new commit puts{" "}
                {scope === "all" ? "the whole catalog" : count(scope.length, "table")} back as it
                was here, and undoes all later changes
                {scope === "all" ? ". Newer tables are dropped." : " there."}
              </p>
              <button type="button" className="button" onClick={() => setEditing(true)}>
                Choose tables
              </button>
            </div>
          )}
        </div>
      </section>
      {!isChoosing && (
        <Loaded query={target}>
          {(pinned) =>
            pinned.type === "branch" ? (
              <Undo
                key={pinned.name}
                operation={
                  action === "revert" ? revert(commit, pinned) : restore(commit, scope, pinned)
                }
                onUpdateTarget={() => void target.refetch()}
              />
            ) : (
              <div className="notice">
                <InfoIcon />
                {revisionLabel(onto)} is not a branch. Choose the branch that gets the new commit.
              </div>
            )
          }
        </Loaded>
      )}
    </>
  );
}

function Undo({ operation, onUpdateTarget }: { operation: Operation; onUpdateTarget: () => void }) {
  const [, navigate] = useLocation();
  const proposal = useProposal(operation, (commit) =>
    navigate(paths.commit(commit, operation.target.name)),
  );
  return <PublishBox proposal={proposal} onUpdateTarget={onUpdateTarget} />;
}
