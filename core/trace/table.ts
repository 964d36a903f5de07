/** Gives each distinct value a row. */
export class Table<Value> {
  readonly values: Value[] = [];
  private readonly rows = new Map<string | number, number>();

  rowOf(key: string | number, make: () => Value): number {
    let row = this.rows.get(key);
    if (row === undefined) this.rows.set(key, (row = this.values.push(make()) - 1));
    return row;
  }
}
