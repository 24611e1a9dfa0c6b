import type { Icon } from "@primer/octicons-react";
import type { ReactNode } from "react";

interface Props {
  icon: Icon;
  tone?: "success" | "danger" | "warning" | "done";
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

/** A headline of the merge box. */
export function Status({ icon: Mark, tone, title, action, children }: Props) {
  return (
    <div className="status">
      <span className={`status-mark ${tone ?? ""}`}>
        <Mark />
      </span>
      <div className="grow" role="status">
        <h2>{title}</h2>
        {children && <p className="muted">{children}</p>}
      </div>
      {action}
    </div>
  );
}
