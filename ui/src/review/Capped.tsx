import { useState, type ReactNode } from "react";
import { formatNumber } from "../format";

const STEP = 100;

interface Props<T> {
  items: T[];
  label: string;
  first?: number;
  className?: string;
  /** Gives a keyed `li`. */
  children: (item: T, index: number) => ReactNode;
}

/** A list that arrives whole, and may have thousands of items. */
export function Capped<T>({ items, label, first = 10, className, children }: Props<T>) {
  const [shown, setShown] = useState(first);
  const left = items.length - shown;
  return (
    <ul aria-label={label} className={className}>
      {items.slice(0, shown).map(children)}
      {left > 0 && (
        <li className="review-more">
          <button type="button" className="button small" onClick={() => setShown(shown + STEP)}>
            Show {left > STEP && `${STEP} of `}
            {formatNumber(left)} more
          </button>
        </li>
      )}
    </ul>
  );
}
