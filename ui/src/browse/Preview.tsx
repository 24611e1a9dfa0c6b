import { RowsIcon } from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, reply } from "../api/client";
import { RowGrid } from "../components/RowGrid";
import { EmptyState, Loaded } from "../components/states";
import { count } from "../format";
import { useParam } from "../paths";
import type { TabProps } from "./queries";

const LIMITS = [10, 100, 500, 1000];
const DEFAULT_LIMIT = 100;

export function Preview({ place, table }: TabProps) {
  const [filter, setFilter] = useParam("filter");
  const [limitText, setLimit] = useParam("limit");
  const limit = LIMITS.find((choice) => String(choice) === limitText) ?? DEFAULT_LIMIT;
  const [draft, setDraft] = useState(filter ?? "");
  // Back and Forward change the filter too.
  useEffect(() => setDraft(filter ?? ""), [filter]);
  const query = { rev: place.commit.id, table: table.entry.name, filter, limit };
  const preview = useQuery({
    queryKey: ["browse", "rows", query],
    queryFn: ({ signal }) => reply(api.GET("/api/v1/rows", { params: { query }, signal })),
    staleTime: Infinity,
  });
  return (
    <>
      <form
        className="row wrap"
        onSubmit={(event) => {
          event.preventDefault();
          setFilter(draft.trim());
        }}
      >
        <input
          className="grow mono"
          aria-label="Row filter"
          placeholder="A SQL condition, such as amount > 100 AND city IN ('Oslo', 'Lima')"
          spellCheck={false}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        <button className="button">Filter</button>
        <select aria-label="Limit" value={limit} onChange={(event) => setLimit(event.target.value)}>
          {LIMITS.map((choice) => (
            <option key={choice} value={choice}>
              {count(choice, "row")}
            </option>
          ))}
        </select>
      </form>
      <div className="box row-preview">
        <Loaded query={preview}>
          {({ columns, rows, truncated }) =>
            rows.length === 0 && !truncated ? (
              <EmptyState
                icon={RowsIcon}
                title={filter ? "No row matches the filter" : "This table has no rows"}
              />
            ) : (
              <>
                <RowGrid label="Rows" columns={columns} rows={rows} />
                <p className="muted small" role="status">
                  {truncated
                    ? `The first ${count(rows.length, "row")}. There are more.`
                    : count(rows.length, filter ? "matching row" : "row")}
                </p>
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
