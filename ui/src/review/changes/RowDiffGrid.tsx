import type { Schemas } from "../../api/client";
import { CellValue, isNumeric } from "../../components/RowGrid";

const SIGNS: Record<string, string> = { added: "+", removed: "−", changed: "~" };

interface Props {
  table: string;
  columns: Schemas["RowColumn"][];
  rows: Schemas["RowChange"][];
}

/** A changed row is one line, whose changed cells hold the old value and the new. */
export function RowDiffGrid({ table, columns, rows }: Props) {
  return (
    <div className="scroller" role="region" aria-label={`Changed rows of ${table}`} tabIndex={0}>
      <table className="grid rows row-diff">
        <thead>
          <tr>
            <th>
              <span className="visually-hidden">Change</span>
            </th>
            {columns.map(({ name, type }) => (
              <th key={name} className={isNumeric(type) ? "number" : undefined}>
                {name}
                <span className="column-type">{type}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ change, before, after, changedColumns }, index) => (
            <tr key={index} className={change}>
              <td title={change}>
                <span aria-hidden>{SIGNS[change]}</span>
                <span className="visually-hidden">{change}</span>
              </td>
              {columns.map(({ name, type }, at) => (
                <td key={name} className={isNumeric(type) ? "number" : undefined}>
                  {change === "changed" && changedColumns.includes(name) ? (
                    <>
                      <del>
                        <CellValue value={before?.[at]} />
                      </del>
                      {" → "}
                      <ins>
                        <CellValue value={after?.[at]} />
                      </ins>
                    </>
                  ) : (
                    <CellValue value={(after ?? before)?.[at]} />
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
