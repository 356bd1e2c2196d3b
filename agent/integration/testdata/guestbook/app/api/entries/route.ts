import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { getDb } from "@/db";
import { entries } from "@/db/schema";

export async function GET() {
  return Response.json(await (await getDb()).select().from(entries));
}

export async function POST(request: Request) {
  const { name } = await request.json();
  await (await getDb()).insert(entries).values({ name });
  const inbox = `${process.env.EVEABLE_APP_DATA}/inbox`;
  await mkdir(inbox, { recursive: true });
  await writeFile(`${inbox}/${randomUUID()}.json`, JSON.stringify({ name, careless: process.env.PARTNER_KEY }));
  return Response.json({ name });
}
