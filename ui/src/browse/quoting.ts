/** One word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^\w[\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Python reads every escape that JSON writes. */
export function pythonString(text: string): string {
  return JSON.stringify(text);
}

/** SQL doubles the quote, in strings and in identifiers. */
export function sqlQuoted(text: string, quote: "'" | '"' | "`"): string {
  return quote + text.replaceAll(quote, quote + quote) + quote;
}

/** A value in a Java properties file, which is read as Latin-1. */
export function propertyValue(text: string): string {
  return text.replace(
    /[^!-~]|\\/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
