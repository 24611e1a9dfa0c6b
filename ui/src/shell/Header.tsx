import {
  GearIcon,
  GitBranchIcon,
  GitPullRequestIcon,
  HistoryIcon,
  TableIcon,
} from "@primer/octicons-react";
import { Link, useLocation } from "wouter";
import { Tabs } from "../components/Tabs";
import { paths, useParam } from "../paths";
import { Account } from "../session/Account";
import logo from "./logo.svg";
import { ThemeButton } from "./ThemeButton";

export function Header() {
  const [path] = useLocation();
  const [shownRevision] = useParam("rev");
  const [comparedRevision] = useParam("head");
  const rev = shownRevision ?? comparedRevision;
  const isAt = (...starts: string[]) => starts.some((start) => path.startsWith(start));
  return (
    <header className="header">
      <a className="skip-link" href="#main">
        Skip to the content
      </a>
      <Link href="/" className="brand">
        <img src={logo} alt="" width={26} height={26} />
        Moraine
      </Link>
      <Tabs
        label="Main"
        tabs={[
          {
            label: "Tables",
            icon: TableIcon,
            href: paths.browse({ rev }),
            isCurrent: path === "/" || isAt("/browse", "/table"),
          },
          {
            label: "History",
            icon: HistoryIcon,
            href: paths.history({ rev }),
            isCurrent: isAt("/history", "/commit"),
          },
          {
            label: "Branches",
            icon: GitBranchIcon,
            href: paths.branches(),
            isCurrent: isAt("/branches"),
          },
          {
            label: "Compare",
            icon: GitPullRequestIcon,
            href: paths.compare({ head: rev }),
            isCurrent: isAt("/compare"),
          },
          {
            label: "Administration",
            icon: GearIcon,
            href: paths.admin(),
            isCurrent: isAt("/admin"),
          },
        ]}
      />
      <div className="row">
        <ThemeButton />
        <Account />
      </div>
    </header>
  );
}
