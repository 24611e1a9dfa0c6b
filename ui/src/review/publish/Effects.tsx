import type { Schemas } from "../../api/client";
import { Capped } from "../Capped";
import { Discarded } from "./Conflicts";
import type { Sides } from "./operations";

const MEANINGS: Record<string, string> = {
  added: "is added",
  dropped: "is dropped",
  taken: "is taken as it is, since only one side changed it",
  replayed: "gets the new snapshots on top of the target’s own",
  combined: "gets the changes of both sides",
  reverted: "is changed back",
  restored: "is put back as it was",
  ours: "stays as it is",
  theirs: "is replaced whole",
  unchanged: "stays as it is",
};

/** What a dry run says of each table. The losses of a chosen side stand beside that choice. */
export function Effects({ entries, sides }: { entries: Schemas["MergedEntry"][]; sides: Sides }) {
  const chosen = new Set([...sides.ours, ...sides.theirs]);
  return (
    <Capped items={entries} label="Effects" className="review-list effects">
      {(entry, index) => (
        <li key={index}>
          {entry.kind !== "table" && `The ${entry.kind} `}
          <b>{entry.name}</b> {entry.previousName && `(renamed from ${entry.previousName}) `}
          <span className={entry.action === "dropped" ? "text-danger" : "muted"}>
            {MEANINGS[entry.action] ?? entry.action}
          </span>
          {entry.discardedCount > 0 && !chosen.has(entry.name) && <Discarded entry={entry} />}
        </li>
      )}
    </Capped>
  );
}
