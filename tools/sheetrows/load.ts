import { getTableColumns, getTableName, sql } from "drizzle-orm";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";
import type { Database } from "@/db";

const BATCH = 250;
const MOST_MISFITS = 500;

type Stored = { columns: string[]; holds: string[]; rows: { line: number; values?: unknown[]; problem?: string }[] };
type Odd<Row> = Partial<Record<keyof Row, string>>;
type Problems = Record<number, string>;

const isOdd = (value: unknown): value is { odd: string } => typeof value === "object" && value !== null;

function reasonOf(error: unknown): string {
  const { cause, message, detail } = error as { cause?: unknown; message?: string; detail?: string };
  if (cause) return reasonOf(cause);
  const [, column, value] = detail?.match(/^Key \((.+)\)=\((.*)\) already exists/) ?? [];
  const [, required] = message?.match(/^null value in column "(.+?)"/) ?? [];
  if (column) return `another row has the ${column} “${value}”`;
  return required ? `it has no ${required}` : String(message ?? error).slice(0, 200);
}

/** The rows of a spreadsheet, which are read from their file only when they are needed. */
export function sheet<Row extends object>(id: string, read: () => Promise<{ default: unknown }>) {
  const open = async () => (await read()).default as Stored;

  /** Reading a value that its column cannot hold throws, so that the row is reported and not changed. */
  function rowOf({ columns, holds }: Stored, values: unknown[]) {
    const [row, odd]: [object, Record<string, string>] = [{}, Object.create(null)];
    for (const [index, name] of columns.entries()) {
      const value = values[index];
      if (isOdd(value)) odd[name] = value.odd;
      const get = () => {
        if (isOdd(value)) throw new Error(`${name} is “${value.odd}”, which is not ${holds[index]}`);
        return value;
      };
      Object.defineProperty(row, name, { get, enumerable: true });
    }
    return [row as Row, odd as Odd<Row>] as const;
  }

  return {
    /** Each value of a column once, such as for a table of categories. */
    async distinct<Name extends keyof Row & string>(name: Name) {
      const { columns, rows } = await open();
      const values = rows.map((row) => row.values?.[columns.indexOf(name)] ?? null);
      return [...new Set(values.filter((value) => value !== null && !isOdd(value)))] as NonNullable<Row[Name]>[];
    },

    /**
     * Inserts each row once in a database's life, and records in drizzle.sheets why any did not fit. Another call tries only those.
     * With `replaceBy`, a unique column, a row replaces the stored one that has its value.
     */
    async load<Table extends PgTable>(
      db: Database, table: Table, toValues: (row: Row, odd: Odd<Row>) => Table["$inferInsert"], replaceBy?: PgColumn,
    ) {
      const [stored, target] = [await open(), getTableName(table)];
      await db.execute(sql`create table if not exists drizzle.sheets (sheet text, target text, problems jsonb, primary key (sheet, target))`);
      const earlier = await db.execute(sql`select problems from drizzle.sheets where sheet = ${id} and target = ${target}`);
      const left = (earlier as { rows: { problems: Problems }[] }).rows[0]?.problems;
      const problems: Problems = {};
      let misfits = 0;
      const misfit = (line: number, error: unknown) => {
        problems[line] = reasonOf(error);
        // Then it is the table that is wrong, and nothing is loaded until that is mended.
        if (++misfits > Math.min(MOST_MISFITS, stored.rows.length / 2)) {
          const causes = Object.entries(problems).slice(0, 5).map(([at, why]) => `row ${at}: ${why}`);
          throw new Error(`db/seeds.ts: too many rows of db/sheets/${id} do not fit the table ${target}: ${causes.join("; ")}`);
        }
      };

      const ready: { line: number; values: Table["$inferInsert"] }[] = [];
      for (const { line, values, problem } of stored.rows) {
        if (left && !(line in left)) continue;
        try {
          if (values) ready.push({ line, values: toValues(...rowOf(stored, values)) });
          else problems[line] = problem ?? "";
        } catch (error) {
          misfit(line, error);
        }
      }

      const columns: Record<string, PgColumn> = getTableColumns(table);
      async function insert(rows: typeof ready) {
        const given = Object.keys(rows[0].values).filter((key) => key in columns);
        const set = Object.fromEntries(given.map((key) => [key, sql`excluded.${sql.identifier(columns[key].name)}`]));
        try {
          await db.transaction(async (attempt) => {
            const query = attempt.insert(table as PgTable).values(rows.map((row) => row.values));
            await (replaceBy ? query.onConflictDoUpdate({ target: replaceBy, set }) : query);
          });
        } catch (error) {
          // Only a fault in the values is the row's own.
          const { code = "22" } = ((error as Error).cause ?? error) as { code?: string };
          if (!/^2[123]/.test(code)) throw error;
          if (rows.length === 1) return misfit(rows[0].line, error);
          await insert(rows.slice(0, rows.length >> 1));
          await insert(rows.slice(rows.length >> 1));
        }
      }
      for (let from = 0; from < ready.length; from += BATCH) await insert(ready.slice(from, from + BATCH));

      await db.execute(sql`insert into drizzle.sheets values (${id}, ${target}, ${JSON.stringify(problems)})
        on conflict (sheet, target) do update set problems = excluded.problems`);
    },
  };
}
