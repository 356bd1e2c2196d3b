"use server";

import { revalidatePath } from "next/cache";
import { z } from "zod";
import { getDb } from "@/db";
import { notes } from "@/db/schema";
import { type FormResult, invalid } from "@/lib/form";
import { requireUser } from "@/lib/session";

const newNote = z.object({ title: z.string().trim().min(3, "Use three letters or more.").max(200) });

export async function addNote(data: FormData): Promise<FormResult> {
  const user = await requireUser();
  const input = newNote.safeParse(Object.fromEntries(data));
  if (!input.success) return invalid(input.error);
  const db = await getDb();
  await db.insert(notes).values({ title: input.data.title, userId: user.id });
  revalidatePath("/", "layout");
}
