import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { getDb } from "@/db";
import { user } from "@/db/auth-schema";
import { getAuth } from "@/lib/auth";

export type User = { id: string; name: string; email: string };

/** Who is asking, or null. */
export const getUser = cache(async (): Promise<User | null> => {
  const auth = await getAuth();
  const session = await auth.api.getSession({ headers: await headers() });
  return session && { id: session.user.id, name: session.user.name, email: session.user.email };
});

/** Who is asking. Anyone else is sent to sign in, and from there to `next`. */
export async function requireUser(next?: string) {
  return (await getUser()) ?? redirect(next ? `/sign-in?next=${encodeURIComponent(next)}` : "/sign-in");
}

/** Whether this is the app's owner: the first account that was created. */
export async function isOwner(candidate: User | null) {
  if (!candidate) return false;
  const db = await getDb();
  const [first] = await db.select({ id: user.id }).from(user).orderBy(user.createdAt, user.id).limit(1);
  return first?.id === candidate.id;
}

/** The owner. Other accounts get "not found". */
export async function requireOwner(next?: string) {
  const asking = await requireUser(next);
  return (await isOwner(asking)) ? asking : notFound();
}
