import type { Icon } from "@primer/octicons-react";
import { Link } from "wouter";

export interface Tab {
  label: string;
  href: string;
  isCurrent: boolean;
  icon?: Icon;
  counter?: string;
}

/** Each tab is a link, so that it has a URL. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ label, href, isCurrent, icon: Mark, counter }) => (
        <Link key={label} href={href} aria-current={isCurrent ? "page" : undefined}>
          {Mark && <Mark />}
          {label}
          {counter !== undefined && <span className="counter">{counter}</span>}
        </Link>
      ))}
    </nav>
  );
}
