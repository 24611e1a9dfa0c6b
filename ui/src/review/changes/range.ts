/** Two commit ids. */
export interface Range {
  from: string;
  to: string;
}
