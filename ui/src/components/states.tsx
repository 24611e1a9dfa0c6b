import { AlertIcon, LockIcon, SearchIcon, type Icon } from "@primer/octicons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiFailure } from "../api/client";

export function Loading({ lines = 3 }: { lines?: number }) {
  return (
    <div className="skeleton" role="status" aria-busy="true" aria-label="Loading">
      {Array.from({ length: lines }, (_, line) => (
        <span key={line} />
      ))}
    </div>
  );
}

export function EmptyState({
  icon: Mark,
  title,
  children,
}: {
  icon: Icon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="blank">
      <Mark size={24} />
      <p className="blank-title">{title}</p>
      {children}
    </div>
  );
}

/** In place of what could not be loaded. */
export function ErrorState({ error, retry }: { error: Error; retry?: () => unknown }) {
  const failure = error instanceof ApiFailure ? error : undefined;
  const isFinal = failure?.status === 403 || failure?.status === 404;
  return (
    <div role="alert">
      <EmptyState
        icon={failure?.status === 403 ? LockIcon : isFinal ? SearchIcon : AlertIcon}
        title={error.message}
      >
        {failure?.body.hint && <p>{failure.body.hint}</p>}
        {retry && !isFinal && (
          <button type="button" className="button" onClick={() => void retry()}>
            Try again
          </button>
        )}
      </EmptyState>
    </div>
  );
}

/** Beside the control whose action failed. */
export function ErrorNotice({ error }: { error: Error | null }) {
  return (
    error && (
      <div className="notice danger" role="alert">
        <AlertIcon />
        <div>
          {error.message}
          {error instanceof ApiFailure && error.body.hint && (
            <div className="muted">{error.body.hint}</div>
          )}
        </div>
      </div>
    )
  );
}

/** Shows a query's data, or else its loading or error state. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  if (query.isPending) return <Loading />;
  return query.isError ? (
    <ErrorState error={query.error} retry={query.refetch} />
  ) : (
    children(query.data)
  );
}
