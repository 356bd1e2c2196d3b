package securityreview

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

func TestTheGuardOfRolesIsUnderstood(t *testing.T) {
	if testing.Short() {
		t.Skip("reviews a whole app")
	}
	const (
		anyNote = `await db.delete(notes).where(eq(notes.id, id));`
		ownNote = `await db.delete(notes).where(and(eq(notes.id, id), eq(notes.userId, me.id)));`
		header  = `"use server";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { getDb } from "@/db";
import { user } from "@/db/auth-schema";
import { notes } from "@/db/schema";
import { chooseRole, grantRole, hasRole, requireRole, requireRole as guard } from "@/lib/roles";
import { requireUser } from "@/lib/session";
export async function act(id: string, role: string) { const db = await getDb(); %s }`
	)
	cases := map[string]string{
		`await requireRole("staff");` + anyNote:                                  "",
		`await guard(["staff", "owner"], "/notes/" + id);` + anyNote:             "",
		`if (!(await hasRole(await requireUser(), "staff"))) return;` + anyNote:  "",
		`const me = await requireRole("seller");` + ownNote:                      "",
		`await grantRole(id, "seller", "staff");`:                                "",
		`await grantRole(id, role, "staff");`:                                    "role-from-input",
		`await chooseRole(role);`:                                                "",
		`await requireRole("owner"); await db.update(user).set({ role });`:       "",
		`await requireRole("seller");` + anyNote:                                 "missing-authorization",
		`await requireRole(["staff", "member"]);` + anyNote:                      "missing-authorization",
		`if (!(await hasRole(await requireUser(), "seller"))) return;` + anyNote: "missing-authorization",
		`await requireRole(z.enum(["staff", "seller"]).parse(role));` + anyNote:  "missing-authorization",
		`const me = await requireRole(role);` + ownNote:                          "role-from-input",
		`const me = await requireUser(); await db.update(user).set({ role: z.enum(["staff"]).parse(role) })
			.where(eq(user.id, me.id));`: "role-from-input",
	}
	tree, err := starter.NewApp(spec.Brief{}, spec.FeatureRoles)
	require.NoError(t, err)
	tree["db/schema.ts"] = []byte(noteSchema)
	tree[starter.RolesPath] = []byte(`{"staff": {"label": "Staff"}, "seller": {"label": "Seller", "open": true}}`)
	want, got := map[string]string{}, map[string]string{}
	code := map[string]string{}
	for body, rule := range cases {
		file := fmt.Sprintf("app/case%d/actions.ts", len(code))
		tree[file], code[file] = fmt.Appendf(nil, header, body), body
		if rule != "" {
			want[body] = rule
		}
	}
	for _, finding := range Run(t.Context(), tree, nil).Findings {
		got[code[finding.File]] += finding.Rule
	}
	assert.Equal(t, want, got)
}
