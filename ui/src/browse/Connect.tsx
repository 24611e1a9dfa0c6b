import { CodeBlock } from "../components/inline";
import { Loaded } from "../components/states";
import { shortId } from "../format";
import { useParam } from "../paths";
import { useNamedRef, useNeedsToken, type TabProps } from "./queries";
import { ENGINES, TOKEN_PLACEHOLDER } from "./snippets";

export function Connect(props: TabProps) {
  const ref = useNamedRef(props.place.revision);
  const needsToken = useNeedsToken();
  return (
    <Loaded query={ref}>
      {(ref) => (
        <Loaded query={needsToken}>
          {(needsToken) => <Snippets {...props} refType={ref?.type} needsToken={needsToken} />}
        </Loaded>
      )}
    </Loaded>
  );
}

interface Props extends TabProps {
  refType: "branch" | "tag" | undefined;
  needsToken: boolean;
}

function Snippets({ place, table, refType, needsToken }: Props) {
  const [engineId, setEngine] = useParam("engine");
  const [pin, setPin] = useParam("pin");
  const engine = ENGINES.find(({ id }) => id === engineId) ?? ENGINES[0];
  const isPinned = !refType || pin !== undefined;
  const isOnS3 = /^s3[an]?:/.test(table.location);
  const snippets = engine.snippets({
    server: window.location.origin,
    revision: isPinned ? place.commit.id : place.revision,
    needsToken,
    path: table.entry.path,
    isView: table.entry.kind === "view",
    isOnS3,
  });
  return (
    <>
      <div className="row wrap connect-choices">
        <div className="segments" role="group" aria-label="Engine">
          {ENGINES.map(({ id, label }) => (
            <button
              key={id}
              type="button"
              className="button"
              aria-pressed={id === engine.id}
              onClick={() => setEngine(id, { replace: true })}
            >
              {label}
            </button>
          ))}
        </div>
        {refType && (
          <div className="segments" role="group" aria-label="Revision to connect to">
            <button
              type="button"
              className="button"
              aria-pressed={!isPinned}
              onClick={() => setPin(undefined, { replace: true })}
            >
              Follow the {refType}
            </button>
            <button
              type="button"
              className="button"
              aria-pressed={isPinned}
              onClick={() => setPin("commit", { replace: true })}
            >
              Pin this commit
            </button>
          </div>
        )}
      </div>
      <p className="muted">
        {isPinned
          ? `Reads every table as it was at ${shortId(place.commit.id)}, and cannot write.`
          : refType === "branch"
            ? `Reads the latest commit of ${place.revision}, and writes to that branch.`
            : `Reads the commit that ${place.revision} names, and cannot write.`}{" "}
        {isOnS3
          ? "Unless the server lends storage access, the engine needs its own keys for S3."
          : "The engine must see the table’s folder at the same path as the server."}{" "}
        {needsToken && `Put a token in place of ${TOKEN_PLACEHOLDER}.`}
      </p>
      {snippets.map(({ title, code }) => (
        <div key={title} className="box snippet">
          <div className="box-header">
            <h2>{title}</h2>
          </div>
          <CodeBlock code={code} label={`${engine.label}: ${title}`} />
        </div>
      ))}
    </>
  );
}
