import { CheckIcon, CopyIcon } from "@primer/octicons-react";
import { useState } from "react";
import { Link } from "wouter";
import { formatAgo, revisionLabel, shortId } from "../format";
import { paths } from "../paths";

const COPIED_MILLIS = 1500;

export function Time({ value }: { value: string }) {
  return (
    <time dateTime={value} title={new Date(value).toLocaleString()}>
      {formatAgo(value)}
    </time>
  );
}

/** `rev` is the branch from which the reader came, and on which a revert is offered. */
export function CommitLink({ id, rev }: { id: string; rev?: string }) {
  return (
    <Link href={paths.commit(id, rev)} className="mono">
      {shortId(id)}
    </Link>
  );
}

export function RefLink({ name }: { name: string }) {
  return (
    <Link href={paths.browse({ rev: name })} className="ref" title={name}>
      {revisionLabel(name)}
    </Link>
  );
}

/** Browsers lend the clipboard only to pages on https or localhost. */
export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isCopied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MILLIS);
  };
  return (
    window.isSecureContext && (
      <button
        type="button"
        className="button quiet"
        aria-label={isCopied ? "Copied" : label}
        title={label}
        onClick={() => void copy()}
      >
        {isCopied ? <CheckIcon /> : <CopyIcon />}
      </button>
    )
  );
}

export function CodeBlock({ code, label }: { code: string; label: string }) {
  return (
    <div className="code-block">
      <pre role="region" aria-label={label} tabIndex={0}>
        {code}
      </pre>
      <CopyButton text={code} label={`Copy ${label}`} />
    </div>
  );
}
