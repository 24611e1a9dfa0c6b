type Options = Record<string, string | string[] | true | undefined>;

function quoted(word: string): string {
  return /^[\w%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A command line for this server, in which no name can pass for an option or for shell syntax. */
export function command(verb: string, operands: string[], options: Options): string {
  const flags = Object.entries<Options[string]>({
    ...options,
    url: window.location.origin,
  }).flatMap(([name, values]) =>
    values === true
      ? [`--${name}`]
      : [values ?? []]
          .flat()
          .flatMap((value) =>
            value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value],
          ),
  );
  const words = operands.some((operand) => operand.startsWith("-"))
    ? [...flags, "--", ...operands]
    : [...operands, ...flags];
  return `moraine ${verb} ${words.map(quoted).join(" ")}`;
}
