import { useId, type InputHTMLAttributes, type ReactNode } from "react";

interface Props<T> {
  label: string;
  hint?: string;
  value: T;
  onChange: (value: T) => void;
}

function Field({
  id,
  label,
  hint,
  children,
}: {
  id: string;
  label: string;
  hint?: string;
  children: ReactNode;
}) {
  return (
    <div className="field admin-field">
      <label htmlFor={id}>{label}</label>
      {children}
      {hint && (
        <span id={`${id}-hint`} className="muted small">
          {hint}
        </span>
      )}
    </div>
  );
}

export function TextField({
  label,
  hint,
  onChange,
  ...input
}: Props<string> & Omit<InputHTMLAttributes<HTMLInputElement>, "onChange">) {
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint}>
      <input
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autoComplete="off"
        spellCheck={false}
        {...input}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}

/** `choices` maps each value to its label. */
export function ChoiceField<T extends string>({
  label,
  hint,
  value,
  onChange,
  choices,
}: Props<T> & { choices: Record<T, string> }) {
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint}>
      <select
        id={id}
        aria-describedby={hint && `${id}-hint`}
        value={value}
        onChange={(event) => onChange(event.target.value as T)}
      >
        {Object.entries<string>(choices).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** The API refuses an empty value where it takes an absent one. */
export function given(text: string): string | undefined {
  return text.trim() || undefined;
}
