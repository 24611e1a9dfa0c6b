import { useEffect, useRef, useState } from "react";
import { useDebounced } from "../components/useDebounced";

/** Whether an element rests in sight, so that rows which fly by cost the server nothing. */
export function useInSight() {
  const element = useRef<HTMLDivElement>(null);
  const [isVisible, setVisible] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) =>
      setVisible(Boolean(changes.at(-1)?.isIntersecting)),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, useDebounced(isVisible)] as const;
}
