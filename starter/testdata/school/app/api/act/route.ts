import { acceptInvitation, invite, readInvitation } from "@/lib/accounts/invitation-actions";
import { findPeople } from "@/lib/accounts/people";
import { changeRole, setSuspended } from "@/lib/accounts/people-actions";
import { chooseRole, grantRole, peopleWithRole } from "@/lib/roles";

/** Calls an action with whatever it is sent, as anyone can with a server action. */
export async function POST(request: Request) {
  const [action, first, second] = await request.json();
  const form = new FormData();
  form.set("email", first);
  form.set("role", second);
  const actions: Record<string, () => Promise<unknown>> = {
    choose: () => chooseRole(first),
    grant: () => grantRole(first, second, "teacher"),
    grantAsSeller: () => grantRole(first, second, "seller"),
    change: () => changeRole(first, form),
    suspend: () => setSuspended(first, second === "yes"),
    invite: () => invite(form),
    read: () => readInvitation(first),
    accept: () => acceptInvitation(first),
    find: async () => (await findPeople(first, "", Number(second))).rows.map(({ name }) => name),
    holders: async () => (await peopleWithRole(first)).map(({ name }) => name),
  };
  return Response.json(await actions[action]());
}
