import { mkdir, writeFile } from "node:fs/promises";
import { PGlite } from "@electric-sql/pglite";

const data = process.env.EVEABLE_APP_DATA;
let opened: Promise<PGlite> | undefined;

function database() {
  return (opened ??= PGlite.create(`${data}/db`).then(async (db) => {
    await db.exec("create table if not exists notes (id serial, text text)");
    return db;
  }));
}

export async function GET() {
  const { rows } = await (await database()).query<{ text: string }>("select text from notes order by id");
  return new Response(rows.map((row) => row.text).join());
}

export async function POST(request: Request) {
  const text = await request.text();
  await (await database()).query("insert into notes (text) values ($1)", [text]);
  await mkdir(`${data}/inbox`, { recursive: true });
  await writeFile(`${data}/inbox/${text}.json`, JSON.stringify({ text }));
  return new Response("saved");
}
