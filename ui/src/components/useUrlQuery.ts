import { useLocation, useSearch } from "wouter";

type Changes = Record<string, string | string[] | undefined>;

/** The page's query, for parameters that repeat, may be empty or change together. */
export function useUrlQuery() {
  // Only to follow changes. What the router returns is decoded twice, which misreads a percent sign.
  useSearch();
  const [path, navigate] = useLocation();
  const hrefWith = (changes: Changes) => {
    const next = new URLSearchParams(window.location.search);
    for (const [name, values] of Object.entries(changes)) {
      next.delete(name);
      for (const value of [values ?? []].flat()) next.append(name, value);
    }
    return next.size === 0 ? path : `${path}?${next.toString()}`;
  };
  return {
    params: new URLSearchParams(window.location.search),
    hrefWith,
    replace: (changes: Changes) => navigate(hrefWith(changes), { replace: true }),
  };
}
