import { ArrowLeftIcon, ArrowSwitchIcon } from "@primer/octicons-react";
import { Link, useLocation } from "wouter";
import { useDefaultBranch } from "../api/queries";
import { RevisionPicker } from "../components/RevisionPicker";
import { useTitle } from "../components/useTitle";
import { revisionLabel } from "../format";
import { paths, useParam } from "../paths";
import { CompareStart } from "./CompareStart";
import { MergedReview } from "./MergedReview";
import { OpenReview } from "./OpenReview";
import "./review.css";

export default function ComparePage() {
  const defaultBranch = useDefaultBranch();
  const [base = defaultBranch] = useParam("base");
  const [head] = useParam("head");
  const [merged] = useParam("merged");
  const [, navigate] = useLocation();
  useTitle(head ? `${revisionLabel(head)} into ${revisionLabel(base)}` : "Compare");
  return (
    <div className="stack review">
      <div className="row wrap">
        <h1 className="review-title">Compare and merge</h1>
        <RevisionPicker
          label="base"
          value={base}
          onChange={(base) => navigate(paths.compare({ base, head }))}
        />
        <ArrowLeftIcon className="octicon muted" />
        <RevisionPicker
          label="head"
          value={head}
          onChange={(head) => navigate(paths.compare({ base, head }))}
        />
        {head && (
          <Link
            className="button quiet"
            aria-label="Swap base and head"
            title="Swap base and head"
            href={paths.compare({ base: head, head: base })}
          >
            <ArrowSwitchIcon />
          </Link>
        )}
      </div>
      {!head ? (
        <CompareStart base={base} />
      ) : merged ? (
        <MergedReview key={merged} base={base} head={head} merged={merged} />
      ) : (
        <OpenReview key={`${base} ${head}`} base={base} head={head} />
      )}
    </div>
  );
}
