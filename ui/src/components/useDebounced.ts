import { useEffect, useState } from "react";

const PAUSE_MILLIS = 150;

/** The value once it has stopped changing, for a request that follows typing. */
export function useDebounced<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MILLIS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
