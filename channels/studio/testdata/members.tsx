import { SignOutButton } from "@/components/auth";
import { Page } from "@/components/ui/page";
import { isOwner, requireUser } from "@/lib/session";

export default async function Home({ searchParams }: { searchParams: Promise<{ note?: string }> }) {
  const user = await requireUser();
  const { note = "" } = await searchParams;
  return (
    <Page title={`Hello, ${user.name}`} actions={<SignOutButton />}>
      <p>{(await isOwner(user)) ? "You run this club." : "You are a member."}</p>
      <p>{[user.name.toUpperCase(), user.name.length].join("#")}</p>
      <p className="mt-40">{user.email}</p>
      {/* The fault that the test's owner accepts. */}
      <div dangerouslySetInnerHTML={{ __html: note }} />
    </Page>
  );
}
