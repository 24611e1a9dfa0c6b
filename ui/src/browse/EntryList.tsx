import { FileDirectoryIcon, SearchIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { usePaged, type Paged } from "../api/queries";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { formatNumber } from "../format";
import { entryPath, KindIcon, TotalCells, TotalTitles, type Entry } from "./entries";
import { FirstTable } from "./FirstTable";
import { fetchEntries, type Place } from "./queries";

const ROW_HEIGHT = 40;

export function NamespaceContents({ place, namespace }: { place: Place; namespace?: string }) {
  const rev = place.commit.id;
  const paged = usePaged(["browse", "contents", rev, namespace], (pageToken, signal) =>
    fetchEntries({ rev, namespace, depth: 1, pageToken }, signal),
  );
  const { items, query } = paged;
  if (!namespace && query.isSuccess && !query.hasNextPage && items.length === 0)
    return <FirstTable place={place} />;
  return (
    <EntryList
      title="Contents"
      paged={paged}
      rev={place.rev}
      nameOf={(entry) => entry.path.at(-1)}
      empty={<EmptyState icon={FileDirectoryIcon} title="This namespace is empty" />}
    />
  );
}

export function SearchResults({ place, search }: { place: Place; search: string }) {
  const rev = place.commit.id;
  const paged = usePaged(["browse", "search", rev, search], (pageToken, signal) =>
    fetchEntries({ rev, search, pageToken }, signal),
  );
  return (
    <EntryList
      title="Search results"
      paged={paged}
      rev={place.rev}
      nameOf={(entry) => entry.name}
      empty={<EmptyState icon={SearchIcon} title={`No name contains “${search}”`} />}
    />
  );
}

interface Props {
  title: string;
  paged: Paged<Entry>;
  rev: string | undefined;
  nameOf: (entry: Entry) => string | undefined;
  empty: ReactNode;
}

function EntryList({ title, paged, rev, nameOf, empty }: Props) {
  const { items, query } = paged;
  return (
    <div className="box">
      <div className="box-header totals-header">
        <div className="row grow">
          <h2>{title}</h2>
          {query.isSuccess && (
            <span className="counter" role="status">
              {formatNumber(items.length)}
              {query.hasNextPage && "+"}
            </span>
          )}
        </div>
        {items.some(({ kind }) => kind === "table") && <TotalTitles />}
      </div>
      <PagedList paged={paged} label={title} rowHeight={ROW_HEIGHT} empty={empty}>
        {(entry) => (
          <>
            <span className="row grow">
              <KindIcon kind={entry.kind} />
              <Link href={entryPath(entry, rev)} className="plain truncate" title={entry.name}>
                {nameOf(entry)}
              </Link>
            </span>
            {entry.kind === "table" ? (
              <TotalCells totals={entry} />
            ) : (
              <span className="muted">{entry.kind}</span>
            )}
          </>
        )}
      </PagedList>
    </div>
  );
}
