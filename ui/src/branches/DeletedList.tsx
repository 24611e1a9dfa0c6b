import { TrashIcon, UndoIcon } from "@primer/octicons-react";
import { api, reply } from "../api/client";
import { usePaged } from "../api/queries";
import { CommitLink, Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { subjectOf } from "../format";
import { ROW_HEIGHT } from "./RefList";

interface Props {
  search: string | undefined;
  isRestoring: boolean;
  onRestore: (name: string) => void;
}

export function DeletedList({ search, isRestoring, onRestore }: Props) {
  const deletions = usePaged(["deleted-refs", search], (pageToken, signal) =>
    reply(api.GET("/api/v1/deleted-refs", { params: { query: { search, pageToken } }, signal })),
  );
  return (
    <section className="box">
      <div className="box-header ref-columns muted small" aria-hidden>
        <span className="grow">Branch or tag</span>
        <span className="ref-standing">Last commit</span>
        <span className="ref-actions" />
      </div>
      <PagedList
        paged={deletions}
        label="Deleted branches and tags"
        rowHeight={ROW_HEIGHT}
        empty={
          <EmptyState
            icon={TrashIcon}
            title={search ? `Nothing deleted matches “${search}”` : "Nothing has been deleted"}
          >
            <p>
              A deleted branch or tag can be brought back until garbage collection releases its
              files.
            </p>
          </EmptyState>
        }
      >
        {({ ref: name, before, author, time, message }) => (
          <div className="ref-row" key={name}>
            <div className="grow">
              <span className="ref deleted" title={name}>
                {name}
              </span>
              <div className="muted small truncate">
                Deleted <Time value={time} /> by {author}
                {message && ` · ${subjectOf(message)}`}
              </div>
            </div>
            <div className="ref-standing">{before && <CommitLink id={before} />}</div>
            <div className="ref-actions">
              <button
                type="button"
                className="button small"
                aria-label={`Bring back ${name}`}
                disabled={isRestoring}
                onClick={() => onRestore(name)}
              >
                <UndoIcon />
                Bring back
              </button>
            </div>
          </div>
        )}
      </PagedList>
    </section>
  );
}
