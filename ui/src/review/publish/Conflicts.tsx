import { useId } from "react";
import type { Schemas } from "../../api/client";
import { count } from "../../format";
import { Capped } from "../Capped";
import { CommitLine } from "../CommitLine";
import type { Proposal } from "./useProposal";

const SIDES = ["ours", "theirs"] as const;

/** Every name that conflicts or has a side chosen, so that no choice takes effect unseen. */
export function Conflicts({ proposal }: { proposal: Proposal }) {
  const byName = new Map<string, Map<string, Schemas["Conflict"]>>();
  for (const conflict of proposal.conflicts) {
    const reasons = byName.get(conflict.name) ?? new Map<string, Schemas["Conflict"]>();
    byName.set(conflict.name, reasons.set(conflict.message, conflict));
  }
  const chosen = [...proposal.sides.ours, ...proposal.sides.theirs];
  const names = [...new Set([...byName.keys(), ...chosen])];
  if (names.length === 0) return null;
  const first = Math.max(10, names.findLastIndex((name) => chosen.includes(name)) + 1);
  return (
    <Capped
      key={names.length}
      items={names}
      first={first}
      label="Conflicts"
      className="review-list"
    >
      {(name) => (
        <li key={name}>
          <Conflict
            name={name}
            reasons={[...(byName.get(name)?.values() ?? [])]}
            proposal={proposal}
          />
        </li>
      )}
    </Capped>
  );
}

interface Props {
  name: string;
  reasons: Schemas["Conflict"][];
  proposal: Proposal;
}

function Conflict({ name, reasons, proposal }: Props) {
  const group = useId();
  const { wording } = proposal.operation;
  const chosen = SIDES.find((side) => proposal.sides[side].includes(name));
  const losses = proposal.verdict.data?.entries.filter(
    (entry) => entry.name === name && entry.discardedCount > 0,
  );
  return (
    <div className="conflict" role="group" aria-label={`Conflict in ${name}`}>
      <div className="row">
        <b>{name}</b>
        <span className={chosen ? "badge" : "badge danger"}>
          {chosen ? "side chosen" : "conflict"}
        </span>
        <span className="grow" />
        {chosen && (
          <button
            type="button"
            className="button quiet small"
            onClick={() => proposal.choose(name, undefined)}
          >
            Undo the choice
          </button>
        )}
      </div>
      {reasons.map((reason) => (
        <div key={reason.message}>
          <p>{reason.message}</p>
          <dl className="facts">
            {SIDES.map(
              (side) =>
                reason[side] && (
                  <div key={side}>
                    <dt>{wording?.[side].commit ?? side}</dt>
                    <dd>
                      <CommitLine commit={reason[side]} />
                    </dd>
                  </div>
                ),
            )}
          </dl>
          {!chosen && <p className="muted small">{reason.hint}</p>}
        </div>
      ))}
      {wording && (
        <div className="sides">
          {SIDES.map((side) => (
            <label key={side}>
              <input
                type="radio"
                name={group}
                checked={chosen === side}
                disabled={proposal.publishing.isPending}
                onChange={() => proposal.choose(name, side)}
              />
              <b>{wording[side].choice}</b> <code>--{side}</code>
              <span className="muted small">{wording[side].loss}</span>
            </label>
          ))}
        </div>
      )}
      {losses?.map((entry, index) => (
        <Discarded key={index} entry={entry} />
      ))}
    </div>
  );
}

export function Discarded({ entry }: { entry: Schemas["MergedEntry"] }) {
  const unlisted = entry.discardedCount - entry.discarded.length;
  return (
    <div className="notice warning">
      <div>
        This discards what {count(entry.discardedCount, "commit")} did to {entry.name}:
        <ul aria-label={`Discarded from ${entry.name}`}>
          {entry.discarded.map((commit, index) => (
            <li key={index}>
              <CommitLine commit={commit} />
            </li>
          ))}
          {unlisted > 0 && <li>and {count(unlisted, "more commit")}</li>}
        </ul>
      </div>
    </div>
  );
}
