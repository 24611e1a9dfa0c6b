import { CheckIcon, TrashIcon, UndoIcon, XIcon } from "@primer/octicons-react";
import { useEffect, useRef } from "react";
import type { Schemas } from "../api/client";
import { RefLink } from "../components/inline";
import { shortId } from "../format";

export interface Outcome {
  verb: "Created" | "Deleted" | "Brought back";
  subject: Schemas["Ref"];
}

interface Props {
  outcome: Outcome;
  isRestoring: boolean;
  onRestore: () => void;
  onDismiss: () => void;
}

/** What the last action did. It takes the focus, since the button that had it may be gone. */
export function OutcomeNotice({ outcome, isRestoring, onRestore, onDismiss }: Props) {
  const { name, type, commit } = outcome.subject;
  const isDeleted = outcome.verb === "Deleted";
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => notice.current?.focus({ preventScroll: true }), [outcome]);
  return (
    <div
      ref={notice}
      className={isDeleted ? "notice" : "notice success"}
      role="status"
      tabIndex={-1}
    >
      {isDeleted ? <TrashIcon /> : <CheckIcon />}
      <span className="grow">
        {outcome.verb} the {type} {isDeleted ? <strong>{name}</strong> : <RefLink name={name} />} at{" "}
        <span className="mono">{shortId(commit)}</span>.
      </span>
      {isDeleted && (
        <button type="button" className="button small" disabled={isRestoring} onClick={onRestore}>
          <UndoIcon />
          Bring back
        </button>
      )}
      <button type="button" className="button quiet small" aria-label="Dismiss" onClick={onDismiss}>
        <XIcon />
      </button>
    </div>
  );
}
