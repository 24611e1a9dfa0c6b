import { KeyIcon } from "@primer/octicons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, reply, type Schemas } from "../../api/client";
import { CodeBlock } from "../../components/inline";
import { ErrorNotice, Loading } from "../../components/states";
import { count, formatNumber } from "../../format";
import { command } from "../command";
import { hasCode } from "../revisions";
import { useUrlQuery } from "../../components/useUrlQuery";
import type { Range } from "./range";
import { RowDiffGrid } from "./RowDiffGrid";
import { inTurn } from "./rowQueue";

const FIRST_ROWS = 20;
const MORE_ROWS = 200;
const MAX_SHOWN_ROWS = 2000;
const MAX_UNASKED_ROWS = 1_000_000;

/** The rows of one table that differ. A large change, or a drop, waits to be asked. */
export function ChangedRows({ entry, range }: { entry: Schemas["EntryDiff"]; range: Range }) {
  const { name: table, data } = entry;
  const { params, replace } = useUrlQuery();
  const keyParam = `key.${table}`;
  const key = params.get(keyParam) ?? undefined;
  const [isChoosing, setChoosing] = useState(false);
  const [isAsked, setAsked] = useState(false);
  const isSmall =
    data !== undefined && Number(data.rowsAdded) + Number(data.rowsRemoved) <= MAX_UNASKED_ROWS;
  const isWanted = isAsked || key !== undefined || (isSmall && entry.change !== "dropped");
  const query = useInfiniteQuery({
    queryKey: ["review", "rows", range, table, key],
    queryFn: ({ pageParam: pageToken, signal }) => {
      const query = { ...range, table, key, pageToken, limit: pageToken ? MORE_ROWS : FIRST_ROWS };
      return inTurn(signal, () => reply(api.GET("/api/v1/row-diff", { params: { query } })));
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextPageToken,
    placeholderData: keepPreviousData,
    enabled: isWanted,
    staleTime: "static",
    retryOnMount: false,
  });

  const diff = query.data?.pages[0];
  const rows = query.data?.pages.flatMap((page) => page.items) ?? [];
  const chosen = key === undefined ? (diff?.key ?? []) : key.split(",").filter(Boolean);
  const cli = (
    <CodeBlock
      label={`command for the rows of ${table}`}
      code={command("diff", [range.from, range.to], {
        table,
        rows: true,
        key: key || undefined,
        "no-key": key === "" || undefined,
      })}
    />
  );
  const failure = query.error && (
    <div className="box-body stack">
      <ErrorNotice error={query.error} />
      {hasCode(query.error, "LIMIT_EXCEEDED") ? (
        <>
          <p>See these rows on the command line:</p>
          {cli}
        </>
      ) : (
        <div className="row">
          <button
            type="button"
            className="button"
            onClick={() => void (diff ? query.fetchNextPage() : query.refetch())}
          >
            Try again
          </button>
          {key !== undefined && (
            <button
              type="button"
              className="button"
              onClick={() => replace({ [keyParam]: undefined })}
            >
              Use the table’s own key
            </button>
          )}
        </div>
      )}
    </div>
  );
  if (!diff) {
    if (failure) return failure;
    if (isWanted) return <Loading />;
    return (
      <p className="change-note">
        <button type="button" className="button small" onClick={() => setAsked(true)}>
          Load changed rows
        </button>{" "}
        <span className="muted">This reads the table’s files, and can take a while.</span>
      </p>
    );
  }

  const total = diff.added + diff.removed + diff.changed;
  const toggleKey = (column: string) =>
    replace({
      [keyParam]: (chosen.includes(column)
        ? chosen.filter((other) => other !== column)
        : [...chosen, column]
      ).join(","),
    });
  return (
    <div aria-busy={query.isFetching}>
      <div className="change-note row wrap">
        <span className="grow">
          {total === 0
            ? "No row differs, though files changed."
            : `${count(diff.added, "row")} added, ${formatNumber(diff.removed)} removed, ${formatNumber(diff.changed)} changed`}
        </span>
        <button
          type="button"
          className="button quiet small"
          aria-expanded={isChoosing}
          onClick={() => setChoosing(!isChoosing)}
        >
          <KeyIcon />
          <span className="truncate">
            {chosen.length > 0 ? `Paired by ${chosen.join(", ")}` : "Pair rows by a key"}
          </span>
        </button>
      </div>
      {isChoosing && (
        <div className="change-note row wrap" role="group" aria-label="Key columns">
          <span className="muted">Rows that agree in these columns are one changed row:</span>
          {diff.columns.map(({ name }) => (
            <label key={name} className="row">
              <input
                type="checkbox"
                checked={chosen.includes(name)}
                onChange={() => toggleKey(name)}
              />
              {name}
            </label>
          ))}
        </div>
      )}
      {diff.unpairedKeys > 0 && (
        <p className="change-note text-warning">
          Rows of {count(diff.unpairedKeys, "key")} show as removed and added, since the key is null
          or not unique.
        </p>
      )}
      {diff.droppedColumns.length > 0 && (
        <p className="change-note muted">
          Dropped columns are not compared: {diff.droppedColumns.join(", ")}.
        </p>
      )}
      {rows.length > 0 && <RowDiffGrid table={table} columns={diff.columns} rows={rows} />}
      {failure ??
        (query.hasNextPage && (
          <div className="change-note row wrap">
            <span className="muted grow">
              {formatNumber(rows.length)} of {count(total, "row")}
            </span>
            {rows.length < MAX_SHOWN_ROWS ? (
              <button
                type="button"
                className="button small"
                disabled={query.isFetching}
                onClick={() => void query.fetchNextPage()}
              >
                Show more rows
              </button>
            ) : (
              cli
            )}
          </div>
        ))}
    </div>
  );
}
