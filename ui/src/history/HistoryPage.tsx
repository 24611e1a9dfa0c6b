import { XIcon } from "@primer/octicons-react";
import { Link } from "wouter";
import { useDefaultBranch } from "../api/queries";
import { RevisionPicker } from "../components/RevisionPicker";
import { useDebounced } from "../components/useDebounced";
import { useTitle } from "../components/useTitle";
import { revisionLabel } from "../format";
import { paths, useParam } from "../paths";
import { CommitList } from "./CommitList";
import { TableFilter } from "./TableFilter";
import "./history.css";

export default function HistoryPage() {
  const defaultBranch = useDefaultBranch();
  const [rev = defaultBranch, setRev] = useParam("rev");
  const [table, setTable] = useParam("table");
  const [author, setAuthor] = useParam("author");
  const settledAuthor = useDebounced(author?.trim() || undefined);
  useTitle(`History of ${table ? `${table} on ` : ""}${revisionLabel(rev)}`);
  return (
    <div className="stack">
      <h1>History</h1>
      <div className="row wrap">
        <RevisionPicker label="Revision" isLabelHidden value={rev} onChange={setRev} />
        <span className="grow" />
        {(table ?? author) && (
          <Link href={paths.history({ rev })} className="button quiet">
            <XIcon />
            Clear filters
          </Link>
        )}
        <TableFilter rev={rev} value={table} onChange={setTable} />
        <input
          type="search"
          aria-label="Filter by author"
          placeholder="Filter by author"
          spellCheck={false}
          value={author ?? ""}
          onChange={(event) => setAuthor(event.target.value, { replace: true })}
        />
      </div>
      <CommitList rev={rev} table={table} author={settledAuthor} />
    </div>
  );
}
