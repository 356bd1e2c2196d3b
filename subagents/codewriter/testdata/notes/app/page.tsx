import { eq } from "drizzle-orm";
import { NotebookPen } from "lucide-react";
import { SignOutButton } from "@/components/auth";
import { Badge, ButtonLink, Dialog, EmptyState, Form, Header, Input, NavLink, Page, SubmitButton, Table } from "@/components/ui";
import { getDb } from "@/db";
import { notes, tips } from "@/db/schema";
import { getUser, isOwner } from "@/lib/session";
import { addNote } from "./actions";

export default async function Home() {
  const user = await getUser();
  const db = await getDb();
  const tipCount = await db.$count(tips);
  if (!user) {
    return (
      <Page title="Notes" description={`Tips: ${tipCount}`}>
        <ButtonLink href="/sign-up">Start writing</ButtonLink>
      </Page>
    );
  }
  const mine = await db.select().from(notes).where(eq(notes.userId, user.id));
  const add = (
    <Dialog trigger="New note" title="New note">
      <Form action={addNote}>
        <Input label="Title" name="title" required />
        <SubmitButton>Save</SubmitButton>
      </Form>
    </Dialog>
  );
  return (
    <>
      <Header brand="Notes" actions={<SignOutButton />}>
        <NavLink href="/">All notes</NavLink>
      </Header>
      <Page title="Your notes" description={<Badge>{(await isOwner(user)) ? "Owner" : "Member"}</Badge>} actions={add}>
        {mine.length === 0 ? (
          <EmptyState icon={<NotebookPen />} title="Nothing yet" />
        ) : (
          <Table label="Notes">
            <thead>
              <tr>
                <th>Note</th>
              </tr>
            </thead>
            <tbody>
              {mine.map((note) => (
                <tr key={note.id}>
                  <td>{note.title}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        )}
      </Page>
    </>
  );
}
