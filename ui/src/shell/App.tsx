import { SearchIcon } from "@primer/octicons-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { useServerInfo } from "../api/queries";
import { EmptyState, Loaded, Loading } from "../components/states";
import { SessionGate } from "../session/SessionGate";
import { FaultBoundary } from "./FaultBoundary";
import { Header } from "./Header";
import "./shell.css";

const BrowsePage = lazy(() => import("../browse/BrowsePage"));
const TablePage = lazy(() => import("../browse/TablePage"));
const HistoryPage = lazy(() => import("../history/HistoryPage"));
const BranchesPage = lazy(() => import("../branches/BranchesPage"));
const ComparePage = lazy(() => import("../review/ComparePage"));
const CommitPage = lazy(() => import("../review/CommitPage"));
const AdminPage = lazy(() => import("../admin/AdminPage"));

export function App() {
  return (
    <SessionGate>
      <Pages />
    </SessionGate>
  );
}

function Pages() {
  const [path] = useLocation();
  const info = useServerInfo();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    window.scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <>
      <Header />
      <main id="main" ref={main} tabIndex={-1}>
        <FaultBoundary key={path}>
          <Suspense fallback={<Loading />}>
            <Loaded query={info}>
              {() => (
                <Switch>
                  <Route path="/" component={BrowsePage} />
                  <Route path="/browse" component={BrowsePage} />
                  <Route path="/table" component={TablePage} />
                  <Route path="/history" component={HistoryPage} />
                  <Route path="/commit" component={CommitPage} />
                  <Route path="/branches" component={BranchesPage} />
                  <Route path="/compare" component={ComparePage} />
                  <Route path="/admin/:section?" component={AdminPage} />
                  <Route>
                    <h1 className="visually-hidden">Not found</h1>
                    <EmptyState icon={SearchIcon} title="There is no such page">
                      <Link href="/">Go to the tables</Link>
                    </EmptyState>
                  </Route>
                </Switch>
              )}
            </Loaded>
          </Suspense>
        </FaultBoundary>
      </main>
    </>
  );
}
