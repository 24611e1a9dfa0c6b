import { EyeIcon, FileDirectoryFillIcon, TableIcon } from "@primer/octicons-react";
import type { Schemas } from "../api/client";
import { formatBytes, formatNumber } from "../format";
import { paths } from "../paths";

export type Entry = Schemas["Entry"];
type Totals = Pick<Entry, "rows" | "bytes" | "dataFiles">;

export const MEASURES = [
  { key: "rows", title: "Rows", format: formatNumber, step: 10 },
  { key: "bytes", title: "Size", format: formatBytes, step: 1024 },
  { key: "dataFiles", title: "Data files", format: formatNumber, step: 10 },
] as const;

export type Measure = (typeof MEASURES)[number];

export function entryPath({ kind, name }: Entry, rev: string | undefined): string {
  return kind === "namespace" ? paths.browse({ rev, ns: name }) : paths.table({ rev, name });
}

export function KindIcon({ kind }: { kind: string }) {
  if (kind === "namespace") return <FileDirectoryFillIcon className="octicon kind-namespace" />;
  const Mark = kind === "view" ? EyeIcon : TableIcon;
  return <Mark className="octicon muted" />;
}

/** The titles above a list of {@link TotalCells}, which name themselves for screen readers. */
export function TotalTitles() {
  return MEASURES.map(({ key, title }) => (
    <span key={key} className="total small muted" aria-hidden="true">
      {title}
    </span>
  ));
}

export function TotalCells({ totals }: { totals: Totals }) {
  return MEASURES.map(({ key, title, format }) => {
    const value = totals[key];
    return (
      <span key={key} className="total">
        <span className="visually-hidden">{title}: </span>
        {value === undefined ? <span className="absent">unknown</span> : format(value)}
      </span>
    );
  });
}
