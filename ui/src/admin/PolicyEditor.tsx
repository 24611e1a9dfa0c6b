import { AlertIcon, CheckIcon } from "@primer/octicons-react";
import { useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { useWrite } from "../api/queries";
import { CodeBlock } from "../components/inline";
import { ErrorNotice } from "../components/states";
import { paths } from "../paths";
import { given, TextField } from "./fields";
import { Panel, Warnings } from "./parts";

const MIN_LINES = 14;

interface Props {
  current: Schemas["Policy"];
  startText: string;
  example: string;
}

export function PolicyEditor({ current, startText, example }: Props) {
  const [, navigate] = useLocation();
  const [text, setText] = useState(startText);
  const [message, setMessage] = useState("");
  // It stays when `current` moves on, so that nobody replaces a version that they have not seen.
  const [expectedVersion, setExpectedVersion] = useState(current.version);
  const send = (body: Schemas["PolicyRequest"]) => reply(api.POST("/api/v1/policies", { body }));
  const dryRun = useWrite((tried: string) => send({ text: tried, expectedVersion, dryRun: true }));
  const apply = useWrite(
    () => send({ text, expectedVersion, message: given(message) }),
    () => navigate(paths.admin("policy")),
  );
  const forgetOutcomes = () => {
    dryRun.reset();
    apply.reset();
  };
  useLeaveWarning(text !== startText);
  const isOvertaken = current.version !== expectedVersion;
  const isChecked = dryRun.isSuccess && dryRun.variables === text && !isOvertaken;
  const lines = Math.max(text.split("\n").length + 1, MIN_LINES);
  return (
    <>
      <Panel
        title={expectedVersion === 0 ? "The first policy" : `Replacing version ${expectedVersion}`}
      >
        <div className="policy-editor mono">
          <pre aria-hidden>{Array.from({ length: lines }, (_, at) => at + 1).join("\n")}</pre>
          <textarea
            aria-label="Policy, in YAML"
            rows={lines}
            wrap="off"
            spellCheck={false}
            placeholder={example}
            value={text}
            onChange={(event) => {
              setText(event.target.value);
              forgetOutcomes();
            }}
          />
        </div>
      </Panel>
      {isOvertaken ? (
        <div className="notice warning" role="alert">
          <AlertIcon />
          <div className="stack grow">
            <p>
              {current.author} applied version {current.version} while you were editing. Take over
              what you need from it, since your text replaces all of it.
            </p>
            <CodeBlock label={`version ${current.version}`} code={current.text} />
            <div>
              <button
                type="button"
                className="button"
                onClick={() => {
                  setExpectedVersion(current.version);
                  forgetOutcomes();
                }}
              >
                Go on from version {current.version}
              </button>
            </div>
          </div>
        </div>
      ) : (
        <ErrorNotice error={apply.error ?? dryRun.error} />
      )}
      {isChecked && (
        <>
          <div className="notice success" role="status">
            <CheckIcon />
            The policy is valid. Nothing was applied yet.
          </div>
          <Warnings warnings={dryRun.data.warnings} />
        </>
      )}
      <TextField
        label="Message"
        placeholder="Why it changes (optional)"
        value={message}
        onChange={setMessage}
      />
      <div className="row wrap">
        <button
          type="button"
          className="button"
          disabled={dryRun.isPending || isOvertaken}
          onClick={() => dryRun.mutate(text)}
        >
          Dry run
        </button>
        <button
          type="button"
          className="button primary"
          disabled={!isChecked || apply.isPending}
          onClick={() => apply.mutate()}
        >
          Apply
        </button>
        <span className="muted grow">{!isChecked && "A dry run comes first."}</span>
        <Link href={paths.admin("policy")} className="button">
          Cancel
        </Link>
      </div>
    </>
  );
}

function useLeaveWarning(hasChanges: boolean) {
  useEffect(() => {
    if (!hasChanges) return;
    const listening = new AbortController();
    window.addEventListener("beforeunload", (event) => event.preventDefault(), listening);
    return () => listening.abort();
  }, [hasChanges]);
}
