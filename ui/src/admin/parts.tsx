import { AlertIcon, LockIcon } from "@primer/octicons-react";
import { Fragment, type ReactNode } from "react";
import type { Schemas } from "../api/client";
import { EmptyState, ErrorState, Loading } from "../components/states";
import { useIdentity } from "../session/queries";

export const ROW_HEIGHT = 60;

export function Panel({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="box">
      <div className="box-header">
        <h2 className="grow">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** The two lines of a list's row. */
export function RowText({ detail, children }: { detail: ReactNode; children: ReactNode }) {
  return (
    <div className="grow">
      <div className="truncate">{children}</div>
      <div className="truncate muted small">{detail}</div>
    </div>
  );
}

/** A label without a value is left out. */
export function LabelledValues({
  values,
  className = "",
}: {
  values: Record<string, ReactNode>;
  className?: string;
}) {
  return (
    <dl className={`labelled-values ${className}`}>
      {Object.entries(values).map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return (
    warnings.length > 0 && (
      <div className="notice warning">
        <AlertIcon />
        <ul aria-label="Warnings">
          {warnings.map((warning, at) => (
            <li key={at}>{warning}</li>
          ))}
        </ul>
      </div>
    )
  );
}

/** A fetch that fails later leaves the children in place, with what was typed or shown in them. */
export function WithIdentity({
  children,
}: {
  children: (identity: Schemas["Identity"]) => ReactNode;
}) {
  const { data, error, refetch } = useIdentity();
  if (data) return children(data);
  return error ? <ErrorState error={error} retry={refetch} /> : <Loading />;
}

/** For a form that the server would refuse only after it was filled in. */
export function ForAdministrators({ children }: { children: ReactNode }) {
  return (
    <WithIdentity>
      {({ administrator, principal }) =>
        administrator ? (
          children
        ) : (
          <div className="box" role="alert">
            <EmptyState
              icon={LockIcon}
              title={`${principal} lacks the grant admin on every ref in every namespace`}
            />
          </div>
        )
      }
    </WithIdentity>
  );
}
