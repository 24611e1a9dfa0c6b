import {
  ChecklistIcon,
  KeyIcon,
  LawIcon,
  LockIcon,
  LogIcon,
  PeopleIcon,
  SearchIcon,
  ShieldLockIcon,
  TrashIcon,
} from "@primer/octicons-react";
import { Link, useParams } from "wouter";
import { CodeBlock } from "../components/inline";
import { EmptyState } from "../components/states";
import { useTitle } from "../components/useTitle";
import { paths } from "../paths";
import { useIsAuthenticating } from "../session/queries";
import { AuditSection } from "./AuditSection";
import { GcSection } from "./GcSection";
import { GrantsSection } from "./GrantsSection";
import { JobsSection } from "./JobsSection";
import { PolicySection } from "./PolicySection";
import { PrincipalsSection } from "./PrincipalsSection";
import { TokensSection } from "./TokensSection";
import "./admin.css";

const CATALOG = [
  {
    name: "policy",
    title: "Policy",
    icon: LawIcon,
    Content: PolicySection,
    about: "Protects branches, names the checks that a merge must pass, and schedules upkeep.",
  },
  {
    name: "jobs",
    title: "Jobs",
    icon: ChecklistIcon,
    Content: JobsSection,
    about:
      "Collections, compactions, expiries and verifications, which the server runs in the background.",
  },
  {
    name: "gc",
    title: "Garbage collection",
    icon: TrashIcon,
    Content: GcSection,
    about:
      "Deletes the files that no branch, tag or retained commit uses. A dry run deletes nothing.",
  },
];
const ACCESS = [
  {
    name: "principals",
    title: "Principals and roles",
    icon: PeopleIcon,
    Content: PrincipalsSection,
    about: "The services and users that may sign in. A role passes its grants on to its members.",
  },
  {
    name: "tokens",
    title: "Tokens",
    icon: KeyIcon,
    Content: TokensSection,
    about: "The secrets with which services sign in. The server keeps only their hashes.",
  },
  {
    name: "grants",
    title: "Grants",
    icon: ShieldLockIcon,
    Content: GrantsSection,
    about: "A principal may do only what its own grants and those of its roles allow.",
  },
  {
    name: "audit",
    title: "Audit log",
    icon: LogIcon,
    Content: AuditSection,
    about: "Changes by administrators, overrides and refused requests, the newest first.",
  },
];

const TURN_ON = `export MORAINE_ADMIN_TOKEN=$(openssl rand -hex 32)
echo "$MORAINE_ADMIN_TOKEN"
moraine serve --auth token`;

export default function AdminPage() {
  const { section: name = "policy" } = useParams<{ section?: string }>();
  const isAuthenticating = useIsAuthenticating();
  const section = [...CATALOG, ...ACCESS].find((each) => each.name === name);
  const title = section?.title ?? "Administration";
  useTitle(title);
  return (
    <div className="admin">
      <nav className="admin-nav" aria-label="Administration">
        {Object.entries({ Catalog: CATALOG, Access: ACCESS }).map(([group, sections]) => (
          <div key={group}>
            <p className="muted small">{group}</p>
            {sections.map(({ icon: Mark, ...each }) => (
              <Link
                key={each.name}
                href={paths.admin(each.name)}
                aria-current={each.name === name ? "page" : undefined}
              >
                <Mark />
                {each.title}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className="stack">
        <div>
          <h1>{title}</h1>
          <p className="muted">{section?.about}</p>
        </div>
        {!section ? (
          <EmptyState icon={SearchIcon} title="There is no such section" />
        ) : isAuthenticating || CATALOG.includes(section) ? (
          <section.Content />
        ) : (
          <div className="box">
            <EmptyState icon={LockIcon} title="Authentication is off">
              <p>
                Anyone on the server’s machine may do anything. To turn it on, start the server like
                this, and sign in with that token.
              </p>
              <CodeBlock label="the commands" code={TURN_ON} />
              <p>
                For single sign-on, use <code>--auth oidc</code>.
              </p>
            </EmptyState>
          </div>
        )}
      </div>
    </div>
  );
}
