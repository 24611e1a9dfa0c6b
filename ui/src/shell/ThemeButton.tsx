import { DeviceDesktopIcon, MoonIcon, SunIcon } from "@primer/octicons-react";
import { useState } from "react";

const KEY = "moraine.theme";
const THEMES = {
  system: { icon: DeviceDesktopIcon, next: "dark" },
  dark: { icon: MoonIcon, next: "light" },
  light: { icon: SunIcon, next: "system" },
} as const;

type Theme = keyof typeof THEMES;

function storedTheme(): Theme {
  const stored = localStorage.getItem(KEY);
  return stored === "dark" || stored === "light" ? stored : "system";
}

// Before the first render, which may be of the sign-in page.
document.documentElement.dataset.theme = storedTheme();

export function ThemeButton() {
  const [theme, setTheme] = useState(storedTheme);
  const { icon: Mark, next } = THEMES[theme];
  const change = () => {
    localStorage.setItem(KEY, next);
    document.documentElement.dataset.theme = next;
    setTheme(next);
  };
  const label = `Theme: ${theme}. Change to ${next}`;
  return (
    <button
      type="button"
      className="button quiet"
      aria-label={label}
      title={label}
      onClick={change}
    >
      <Mark />
    </button>
  );
}
