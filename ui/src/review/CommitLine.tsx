import type { Schemas } from "../api/client";
import { CommitLink, Time } from "../components/inline";
import { subjectOf } from "../format";

export function CommitLine({ commit }: { commit: Schemas["Commit"] }) {
  return (
    <span>
      <CommitLink id={commit.id} /> {subjectOf(commit.message)}{" "}
      <span className="muted small">
        {commit.author}, <Time value={commit.time} />
      </span>
    </span>
  );
}
