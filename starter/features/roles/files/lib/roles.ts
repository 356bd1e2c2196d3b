import { and, asc, eq, inArray, or } from "drizzle-orm";
import { notFound } from "next/navigation";
import { getDb } from "@/db";
import { requireUser } from "@/lib/session";
import { type NamedRole, namedRoles, type OpenRole } from "./accounts/named-roles";
import { hasNoRole, isNotOwners, people, type Role, roleIn, standing, withRole } from "./accounts/people";

export { type Role, roleLabel } from "./accounts/people";

type Account = { id: string };

/** An account's one role. */
export async function roleOf(account: Account): Promise<Role> {
  const db = await getDb();
  const [found] = await db.select(standing()).from(people).where(eq(people.id, account.id));
  return found ? roleIn(found) : "member";
}

function passes(role: Role, wanted: Role | readonly Role[]) {
  const allowed: Role[] = [wanted].flat();
  return role === "owner" || allowed.includes("member") || allowed.includes(role);
}

/** Whether `requireRole` would let this account in. */
export async function hasRole(account: Account | null, wanted: Role | readonly Role[]) {
  return account !== null && passes(await roleOf(account), wanted);
}

/**
 * The guard of pages, actions and route handlers: who is asking, if they have one of these roles or are the owner.
 * A visitor is sent to sign in, and from there to `next`. Other accounts get "not found".
 */
export async function requireRole(wanted: Role | readonly Role[], next?: string) {
  const asking = await requireUser(next);
  const role = await roleOf(asking);
  return passes(role, wanted) ? { ...asking, role } : notFound();
}

/** Gives whoever is asking an open role, or "member" to leave one. False if the role is not open, or if the owner gave them another. */
export async function chooseRole(role: OpenRole | "member") {
  const asking = await requireUser();
  const open: string[] = namedRoles.filter((named) => named.open).map((named) => named.role);
  if (role !== "member" && !open.includes(role)) return false;
  const db = await getDb();
  const free = or(hasNoRole(), inArray(people.role, open));
  const changed = await db.update(people).set({ role }).where(and(eq(people.id, asking.id), free)).returning({ id: people.id });
  return changed.length > 0;
}

/**
 * Lets staff with the role `by` give a plain member a role, as when they approve an application. Anyone else gets "not found".
 * False if the account has another role. A role that anyone may take cannot give one.
 */
export async function grantRole(accountId: string, role: NamedRole, by: NamedRole | "owner") {
  const mayGive = by === "owner" || namedRoles.some((named) => named.role === by && !named.open);
  await requireRole(mayGive ? by : "owner");
  if (!namedRoles.some((named) => named.role === role)) return false;
  const db = await getDb();
  const free = and(isNotOwners(), or(hasNoRole(), eq(people.role, role)));
  const changed = await db.update(people).set({ role }).where(and(eq(people.id, accountId), free)).returning({ id: people.id });
  return changed.length > 0;
}

/** Those who have just this role and are not suspended, by name. */
export async function peopleWithRole(role: Role) {
  const db = await getDb();
  return db
    .select({ id: people.id, name: people.name, email: people.email })
    .from(people)
    .where(and(withRole(role), eq(people.banned, false)))
    .orderBy(asc(people.name));
}
