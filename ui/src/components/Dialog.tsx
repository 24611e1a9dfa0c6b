import { XIcon } from "@primer/octicons-react";
import { useEffect, useId, useRef, type ReactNode } from "react";
import { ErrorNotice } from "./states";

interface Props {
  title: string;
  onClose: () => void;
  /** Without one, the dialog only shows something. */
  action?: {
    label: string;
    run: () => void;
    isDangerous?: boolean;
    isDisabled?: boolean;
    isPending: boolean;
    error: Error | null;
  };
  children: ReactNode;
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({ title, onClose, action, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    if (!dialog.current?.open) dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} className="dialog" aria-labelledby={titleId} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action?.run();
        }}
      >
        <div className="box-header">
          <h2 id={titleId} className="grow">
            {title}
          </h2>
          <button type="button" className="button quiet" aria-label="Close" onClick={onClose}>
            <XIcon />
          </button>
        </div>
        <div className="box-body stack">
          {children}
          <ErrorNotice error={action?.error ?? null} />
        </div>
        {action && (
          <div className="dialog-actions">
            <button type="button" className="button" onClick={onClose}>
              Cancel
            </button>
            <button
              className={action.isDangerous ? "button danger" : "button primary"}
              disabled={action.isPending || action.isDisabled}
            >
              {action.label}
            </button>
          </div>
        )}
      </form>
    </dialog>
  );
}
