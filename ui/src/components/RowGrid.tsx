/** One value of a row. A null looks unlike the text "null", and an empty text unlike no cell. */
export function CellValue({ value }: { value: unknown }) {
  if (value === null || value === undefined) return <span className="absent">null</span>;
  if (value === "") return <span className="absent">empty</span>;
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function isNumeric(type: string | undefined): boolean {
  return /^(int|long|float|double|decimal)/.test(type ?? "");
}

interface Props {
  label: string;
  columns: { name: string; type?: string }[];
  rows: unknown[][];
}

/** Up to a page of a table's rows. */
export function RowGrid({ label, columns, rows }: Props) {
  return (
    <div className="scroller" role="region" aria-label={label} tabIndex={0}>
      <table className="grid rows">
        <thead>
          <tr>
            {columns.map(({ name, type }, at) => (
              <th key={at} className={isNumeric(type) ? "number" : undefined}>
                {name}
                {type && <span className="column-type">{type}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ type }, at) => (
                <td key={at} className={isNumeric(type) ? "number" : undefined}>
                  <CellValue value={row[at]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
