import { SignOutButton } from "@/components/auth";
import { Page } from "@/components/ui";
import { requireUser } from "@/lib/session";

export default async function Home({ searchParams }: { searchParams: Promise<{ note?: string }> }) {
  const user = await requireUser();
  const { note = "" } = await searchParams;
  return (
    <Page title={`Hello, ${user.name}`} actions={<SignOutButton />}>
      {/* The fault that the test's owner accepts. */}
      <div dangerouslySetInnerHTML={{ __html: note }} />
    </Page>
  );
}
