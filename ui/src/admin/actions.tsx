import { useState, type ReactNode } from "react";
import { useWrite } from "../api/queries";
import { Dialog } from "../components/Dialog";

interface WriteProps<T> {
  title: string;
  label: string;
  isDangerous?: boolean;
  write: () => Promise<T>;
  onDone?: (result: T) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A form or a question, which closes once its change is made. */
export function WriteDialog<T>({
  title,
  label,
  isDangerous,
  write,
  onDone,
  onClose,
  children,
}: WriteProps<T>) {
  const { mutate, isPending, error } = useWrite(write, (result) => {
    onClose();
    onDone?.(result);
  });
  return (
    <Dialog
      title={title}
      onClose={onClose}
      action={{ label, isDangerous, run: () => mutate(), isPending, error }}
    >
      {children}
    </Dialog>
  );
}

interface ButtonProps {
  label: string;
  /** For screen readers, where each row of a list has such a button. */
  fullLabel?: string;
  className?: string;
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ label, fullLabel, className = "", children }: ButtonProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={`button ${className}`}
        aria-label={fullLabel}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}

/** A row's button that takes something away, after asking. */
export function RemoveButton({
  verb,
  what,
  write,
  children,
}: {
  verb: string;
  what: string;
  write: () => Promise<unknown>;
  children: ReactNode;
}) {
  return (
    // A list reuses its rows, and an open question must not pass to another item.
    <DialogButton key={what} label={verb} fullLabel={`${verb} ${what}`} className="small danger">
      {(close) => (
        <WriteDialog
          title={`${verb} ${what}?`}
          label={verb}
          isDangerous
          write={write}
          onClose={close}
        >
          <p>{children}</p>
        </WriteDialog>
      )}
    </DialogButton>
  );
}
