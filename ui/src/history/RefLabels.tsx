import { GitBranchIcon, TagIcon } from "@primer/octicons-react";
import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { paths } from "../paths";

const MAX_SHOWN = 3;
const MAX_IN_TOOLTIP = 20;

/** The branches and tags that point to one commit. */
export function RefLabels({ refs }: { refs: readonly Schemas["Ref"][] }) {
  const others = refs.slice(MAX_SHOWN, MAX_SHOWN + MAX_IN_TOOLTIP).map((ref) => ref.name);
  return (
    <>
      {refs.slice(0, MAX_SHOWN).map(({ name, type }) => (
        <Link
          key={name}
          href={paths.browse({ rev: name })}
          className={`ref ref-label ${type}`}
          aria-label={`${type} ${name}`}
          title={name}
        >
          {type === "tag" ? <TagIcon size={12} /> : <GitBranchIcon size={12} />}
          <span className="truncate">{name}</span>
        </Link>
      ))}
      {others.length > 0 && (
        <span className="badge" title={others.join("\n")}>
          {refs.length - MAX_SHOWN} more
        </span>
      )}
    </>
  );
}
