import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../../api/client";
import { formatNumber } from "../../format";
import type { Range } from "./range";

/** A table's rows, if its metadata can tell: delete files hide an unknown number of them. */
function useRowCount(rev: string, table: string | undefined) {
  const { data } = useQuery({
    queryKey: ["review", "size", rev, table],
    queryFn: async ({ signal }) => {
      const query = { rev, table: table ?? "" };
      return (await reply(api.GET("/api/v1/description", { params: { query }, signal }))).entry;
    },
    enabled: table !== undefined,
    staleTime: "static",
  });
  if (table === undefined) return 0;
  return data && !data.deleteFiles ? data.rows : undefined;
}

function Delta({
  label,
  added = 0,
  removed = 0,
}: {
  label: string;
  added?: number;
  removed?: number;
}) {
  if (!added && !removed) return null;
  return (
    <span>
      {label} {added > 0 && <b className="text-success">+{formatNumber(added)} </b>}
      {removed > 0 && <b className="text-danger">−{formatNumber(removed)}</b>}
    </span>
  );
}

/** The counts that metadata gives, without a look at the rows. */
export function DataSummary({ entry, range }: { entry: Schemas["EntryDiff"]; range: Range }) {
  const { name, previousName, change, data } = entry;
  const before = useRowCount(range.from, change === "added" ? undefined : (previousName ?? name));
  const after = useRowCount(range.to, change === "dropped" ? undefined : name);
  return (
    <span className="change-counts muted small">
      {before !== undefined && after !== undefined ? (
        <span>
          Rows{" "}
          <b>
            {formatNumber(before)} → {formatNumber(after)}
          </b>
        </span>
      ) : (
        <Delta label="Stored rows" added={data?.rowsAdded} removed={data?.rowsRemoved} />
      )}
      <Delta label="Files" added={data?.filesAdded} removed={data?.filesRemoved} />
      <Delta
        label="Delete files"
        added={data?.deleteFilesAdded}
        removed={data?.deleteFilesRemoved}
      />
      <Delta label="Equality deletes" added={data?.equalityDeletes} />
      <Delta
        label="Snapshots"
        added={entry.snapshotsAddedCount}
        removed={entry.snapshotsRemovedCount}
      />
    </span>
  );
}
