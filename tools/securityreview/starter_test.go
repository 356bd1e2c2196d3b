package securityreview

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

const (
	noteSchema = `import { pgTable, text } from "drizzle-orm/pg-core";
export const notes = pgTable("notes", { id: text(), userId: text(), body: text() });`

	noteActions = `"use server";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { getDb } from "@/db";
import { notes } from "@/db/schema";
import { invalid } from "@/lib/form";
import { records } from "@/lib/insforge";
import { requireOwner, requireUser } from "@/lib/session";

const Note = z.object({ id: z.string(), body: z.string().min(1) });

export async function save(form: FormData) {
  const user = await requireUser("/notes/" + form.get("id"));
  const parsed = Note.safeParse(Object.fromEntries(form));
  if (!parsed.success) return invalid(parsed.error);
  const db = await getDb();
  await db.update(notes).set({ body: parsed.data.body }).where(and(eq(notes.id, parsed.data.id), eq(notes.userId, user.id)));
  await records("drafts").remove({ id: form.get("draft"), userId: user.id });
}

export async function moderate(id: string) {
  await requireOwner();
  await (await getDb()).delete(notes).where(eq(notes.id, id));
}`

	notePage = `import { eq } from "drizzle-orm";
import { TextField } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { getDb } from "@/db";
import { notes } from "@/db/schema";
import { requireUser } from "@/lib/session";
import { save } from "./actions";

export default async function Page({ searchParams }: { searchParams: Promise<{ q?: string }> }) {
  const [user, db, { q = "" }] = await Promise.all([requireUser(), getDb(), searchParams]);
  const rows = await db.select().from(notes).where(eq(notes.userId, user.id));
  return (
    <main>
      {rows.filter((row) => row.body.includes(q)).map((row) => (
        <Form key={row.id} action={save}>
          <TextField name="body" label="Note" defaultValue={row.body} />
          <TextField name="email" type="email" label="Send a copy to" />
          <SubmitButton>Save</SubmitButton>
        </Form>
      ))}
    </main>
  );
}`
)

// starterApp is the starter with every feature and every site block, and a page of notes.
func starterApp(t testing.TB) spec.Tree {
	palette := spec.Palette{
		Primary: "#224422", Secondary: "#446644", Accent: "#aa5522", Background: "#ffffff", Foreground: "#111111", Muted: "#666666",
	}
	brief := spec.Brief{
		Plan: spec.Plan{Name: "Notes"}, Design: &spec.Design{DesignSpec: spec.DesignSpec{Style: starter.Themes()[0].Name, Palette: palette}},
	}
	app, err := starter.NewApp(brief, "database", "accounts", "insforge")
	require.NoError(t, err)
	tree := starter.SiteLibrary()
	maps.Copy(tree, starter.KitLibrary())
	maps.Copy(tree, app)
	tree["db/schema.ts"] = []byte(noteSchema)
	tree["app/notes/actions.ts"], tree["app/notes/page.tsx"] = []byte(noteActions), []byte(notePage)
	return tree
}

func TestTheStarterPassesAndItsHelpersAreUnderstood(t *testing.T) {
	tree := starterApp(t)
	assert.Empty(t, Run(t.Context(), tree, nil).Findings)

	for check, line := range map[string]int{", eq(notes.userId, user.id)": 17, ", userId: user.id": 18, "await requireOwner();": 23} {
		tree["app/notes/actions.ts"] = []byte(strings.Replace(noteActions, check, "", 1))
		failure := Run(t.Context(), tree, nil).Failure()
		if assert.NotNil(t, failure, check) {
			assert.Contains(t, failure.Log, fmt.Sprintf("app/notes/actions.ts:%d: [missing-authorization]", line))
		}
	}
}

func BenchmarkAppOf200Files(b *testing.B) {
	tree := starterApp(b)
	for i := 0; len(tree) < 200; i++ {
		tree[fmt.Sprintf("app/notes%d/actions.ts", i)], tree[fmt.Sprintf("app/notes%d/page.tsx", i)] = []byte(noteActions), []byte(notePage)
	}
	size := 0
	for _, content := range tree {
		size += len(content)
	}
	for b.Loop() {
		require.Empty(b, Run(b.Context(), tree, nil).Findings)
	}
	b.ReportMetric(float64(size)/1000, "kB")
}

func TestSeedsAndDemoRowsAreNobodysRequestUnlessOneReachesThem(t *testing.T) {
	const imports = "import { eq } from \"drizzle-orm\";\nimport { getDb } from \"@/db\";\nimport { notes } from \"./schema\";\n"
	for path, name := range map[string]string{"db/seeds.ts": "seeds", "db/demo.ts": "demoOnly"} {
		tree := starterApp(t)
		tree[path] = []byte(imports + "export const " + name + ` = { copies: async (db) => {
  for (const note of await db.select().from(notes)) await db.insert(notes).values({ userId: note.userId, body: note.body });
} };
export const everything = async () => (await getDb()).select().from(notes);`)
		assert.Empty(t, Run(t.Context(), tree, nil).Findings, path)

		tree["app/api/all/route.ts"] = []byte(`import { everything } from "@/` + strings.TrimSuffix(path, ".ts") + `";
export const GET = async () => Response.json(await everything());`)
		assert.Equal(t, "missing-authorization", onlyFinding(t, tree).Rule, path)
	}
}
