import {
  AlertIcon,
  ChevronDownIcon,
  ChevronRightIcon,
  EyeIcon,
  FileDirectoryIcon,
  TableIcon,
} from "@primer/octicons-react";
import { Link } from "wouter";
import type { Schemas } from "../../api/client";
import { paths } from "../../paths";
import { ChangedRows } from "./ChangedRows";
import { DataSummary } from "./DataSummary";
import { DefinitionChanges, definitionChanges } from "./DefinitionChanges";
import type { Range } from "./range";

const TONES: Record<string, string> = { added: "success", dropped: "danger", renamed: "warning" };

interface Props {
  entry: Schemas["EntryDiff"];
  range: Range;
  isOpen: boolean;
  onToggle: () => void;
}

/** What happened to one table, view or namespace. */
export function EntryCard({ entry, range, isOpen, onToggle }: Props) {
  const { kind, name, change, previousName, data, warning } = entry;
  const Mark = kind === "namespace" ? FileDirectoryIcon : kind === "view" ? EyeIcon : TableIcon;
  const rev = change === "dropped" ? range.from : range.to;
  const definition = definitionChanges(entry);
  const hasRows = kind === "table" && (data !== undefined || warning !== undefined);
  const hasSnapshots = entry.snapshotsAddedCount + entry.snapshotsRemovedCount > 0;
  const hasBody = hasRows || hasSnapshots || definition.length > 0;
  return (
    <article className="box change" aria-label={name}>
      <div className="box-header">
        <button
          type="button"
          className="button quiet small"
          aria-label={`Changes of ${name}`}
          aria-expanded={isOpen && hasBody}
          disabled={!hasBody}
          onClick={onToggle}
        >
          {isOpen && hasBody ? <ChevronDownIcon /> : <ChevronRightIcon />}
        </button>
        <Mark className="octicon muted" />
        <Link
          className="plain"
          href={kind === "namespace" ? paths.browse({ rev, ns: name }) : paths.table({ rev, name })}
        >
          {name}
        </Link>
        <span className={`badge ${TONES[change] ?? ""}`}>
          {kind !== "table" && `${kind} `}
          {change}
        </span>
        {previousName && <span className="muted">from {previousName}</span>}
        <span className="grow" />
        {isOpen && kind === "table" && (hasRows || hasSnapshots) && (
          <DataSummary entry={entry} range={range} />
        )}
      </div>
      {isOpen && (
        <>
          {warning && (
            <p className="change-note">
              <AlertIcon className="octicon text-warning" /> {warning}
            </p>
          )}
          {definition.length > 0 && <DefinitionChanges entry={entry} changes={definition} />}
          {hasRows ? (
            <ChangedRows entry={entry} range={range} />
          ) : (
            hasSnapshots && <p className="change-note muted">No data file changed.</p>
          )}
        </>
      )}
    </article>
  );
}
