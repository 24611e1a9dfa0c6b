import { XIcon } from "@primer/octicons-react";
import { useEffect, useState } from "react";
import { api, reply } from "../api/client";
import { usePaged } from "../api/queries";
import { ErrorNotice } from "../components/states";
import { useDebounced } from "../components/useDebounced";

const SHOWN = 30;

export type Scope = string[] | "all";

interface Props {
  commit: string;
  initial: Scope;
  onChoose: (scope: Scope) => void;
}

/** The choice is handed over whole, so that not every tick makes a dry run. */
export function RestoreScope({ commit, initial, onChoose }: Props) {
  const [isAll, setAll] = useState(initial === "all");
  const [tables, setTables] = useState(initial === "all" ? [] : initial);
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onChoose(isAll ? "all" : tables.toSorted());
      }}
    >
      <div className="sides">
        <label>
          <input type="radio" name="scope" checked={!isAll} onChange={() => setAll(false)} />
          <b>Chosen tables</b>
          <span className="muted small">
            Each takes its whole state at this commit, even if it was dropped since.
          </span>
        </label>
        <label>
          <input type="radio" name="scope" checked={isAll} onChange={() => setAll(true)} />
          <b>The whole catalog</b>
          <span className="muted small">Also drops the tables that came later.</span>
        </label>
      </div>
      {!isAll && <TableChoice commit={commit} tables={tables} onChange={setTables} />}
      <div>
        <button className="button" disabled={!isAll && tables.length === 0}>
          Preview the restore
        </button>
      </div>
    </form>
  );
}

function TableChoice({
  commit,
  tables,
  onChange,
}: {
  commit: string;
  tables: string[];
  onChange: (tables: string[]) => void;
}) {
  const [text, setText] = useState("");
  const search = useDebounced(text.trim()) || undefined;
  const { items, query } = usePaged(["review", "entries", commit, search], (pageToken, signal) =>
    reply(
      api.GET("/api/v1/entries", { params: { query: { rev: commit, search, pageToken } }, signal }),
    ),
  );
  const found = items.filter(({ kind }) => kind !== "namespace");
  const { fetchNextPage, data } = query;
  const wantsMore =
    found.length < SHOWN && query.hasNextPage && !query.isFetching && !query.isError;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage, data]);
  const toggle = (name: string) =>
    onChange(tables.includes(name) ? tables.filter((other) => other !== name) : [...tables, name]);
  return (
    <>
      <input
        type="search"
        aria-label="Find a table"
        placeholder="Find a table"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="table-choice" role="group" aria-label="Tables at this commit">
        {found.slice(0, SHOWN).map(({ name }) => (
          <label key={name} className="row">
            <input type="checkbox" checked={tables.includes(name)} onChange={() => toggle(name)} />
            <span className="truncate">{name}</span>
          </label>
        ))}
        {found.length === 0 && !query.isError && (
          <p className="muted">
            {query.isFetching || wantsMore ? "Searching…" : "No table matches."}
          </p>
        )}
        {found.length >= SHOWN && <p className="muted">Type to find others.</p>}
      </div>
      <ErrorNotice error={query.error} />
      {tables.length > 0 && (
        <div className="row wrap">
          {tables.map((name) => (
            <button
              key={name}
              type="button"
              className="button small"
              aria-label={`Leave out ${name}`}
              onClick={() => toggle(name)}
            >
              <span className="truncate">{name}</span> <XIcon />
            </button>
          ))}
        </div>
      )}
    </>
  );
}
