import {
  GitPullRequestIcon,
  HistoryIcon,
  HourglassIcon,
  ShieldLockIcon,
  TrashIcon,
} from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { useDefaultBranch } from "../api/queries";
import { CommitLink, RefLink, Time } from "../components/inline";
import { count, subjectOf } from "../format";
import { paths } from "../paths";
import { Divergence } from "./Divergence";
import { useInSight } from "./useInSight";

export interface RefActions {
  onDelete: (target: Schemas["Ref"]) => void;
  onShowProtection: (protection: Schemas["Protection"]) => void;
}

export function RefRow({
  item,
  onDelete,
  onShowProtection,
}: RefActions & { item: Schemas["Ref"] }) {
  const { name, type, commit, updatedAt, expiry } = item;
  const defaultBranch = useDefaultBranch();
  const isDefault = name === defaultBranch;
  const [row, isInSight] = useInSight();
  const lastMove = useQuery({
    queryKey: ["reflog", "last", name, updatedAt],
    queryFn: ({ signal }) =>
      reply(api.GET("/api/v1/reflog", { params: { query: { ref: name, limit: 1 } }, signal })),
    enabled: isInSight,
  }).data?.items[0];
  const protection = useQuery({
    queryKey: ["protection", name],
    queryFn: ({ signal }) =>
      reply(api.GET("/api/v1/protection", { params: { query: { branch: name } }, signal })),
    enabled: isInSight && type === "branch",
  }).data;
  const isProtected =
    type === "branch" && protection && (!protection.directWrites || protection.checks.length > 0);

  return (
    <div className="ref-row" ref={row}>
      <div className="grow">
        <div className="row">
          <RefLink name={name} />
          {isDefault && <span className="badge">Default</span>}
          {isProtected && (
            <button
              type="button"
              className="badge done"
              onClick={() => onShowProtection(protection)}
            >
              <ShieldLockIcon size={12} />
              Protected
              {protection.checks.length > 0 && ` · ${count(protection.checks.length, "check")}`}
            </button>
          )}
          {expiry && (
            <span className="badge warning">
              <HourglassIcon size={12} />
              <span>
                Expires <Time value={expiry.at} />
                {expiry.whenIdle && expiry.at !== expiry.latest && " if idle"}
              </span>
            </span>
          )}
        </div>
        <div className="muted small truncate">
          {lastMove?.operation === "create" ? "Created" : "Updated"} <Time value={updatedAt} />
          {lastMove && ` by ${lastMove.author}`}
          {lastMove?.message && ` · ${subjectOf(lastMove.message)}`}
        </div>
      </div>
      <div className="ref-standing">
        {type === "tag" ? (
          <CommitLink id={commit} />
        ) : (
          !isDefault && <Divergence branch={item} isInSight={isInSight} />
        )}
      </div>
      <div className="ref-actions">
        {!isDefault && (
          <Link
            className="button small"
            aria-label={`Compare ${name}`}
            href={paths.compare(
              type === "tag"
                ? { base: name, head: defaultBranch }
                : { base: defaultBranch, head: name },
            )}
          >
            <GitPullRequestIcon />
            Compare
          </Link>
        )}
        <Link
          className="button quiet"
          aria-label={`History of ${name}`}
          title="History"
          href={paths.history({ rev: name })}
        >
          <HistoryIcon />
        </Link>
        <button
          type="button"
          className="button quiet"
          aria-label={`Delete ${name}`}
          title={
            isDefault || isProtected
              ? `${isDefault ? "The default" : "A protected"} branch cannot be deleted`
              : "Delete"
          }
          disabled={isDefault || isProtected}
          onClick={() => onDelete(item)}
        >
          <TrashIcon />
        </button>
      </div>
    </div>
  );
}
