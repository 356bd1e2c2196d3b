package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/apps/appstest"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/acceptance"
	"github.com/eveable/eveable/tools/code/sandboxed"
)

const helpers = `export async function add(page, title) {
  await page.goto("/");
  await page.getByLabel("Title").fill(title);
  await page.getByRole("button", { name: "Add" }).click();
}`

func adding(title, then string) string {
	return fmt.Sprintf("const member = await signIn(\"member\");\nawait helpers.add(member, %q);\n%s", title, then)
}

func listed(title string) string {
	return fmt.Sprintf(`await expect((await reopen(member)).getByRole("listitem")).toHaveText(["1. Welcome", "2. %s"]);`, title)
}

func notesApp(t *testing.T, app apps.App) spec.Tree {
	tree, err := starter.NewApp(spec.Brief{Plan: spec.Plan{Name: "Notes"}}, spec.FeatureAccounts)
	require.NoError(t, err)
	own, err := spec.TreeOf(os.DirFS("testdata/notes"), ".")
	require.NoError(t, err)
	maps.Copy(tree, own)
	tree = starter.Completed(tree)
	migration, failure, err := sandboxed.New(app, func(context.Context) (spec.Tree, error) { return nil, nil }).Migrate(t.Context(), tree)
	require.NoError(t, errors.Join(err, failure.Err()))
	maps.Copy(tree, migration.Files)
	return tree
}

func TestOnlyACheckThatSawTheOutcomeSaysThatItWorks(t *testing.T) {
	app := appstest.New(t).App
	cases := []struct {
		text, body, status, detail string
		stored                     bool
	}{
		{"A note is kept", adding("Milk", listed("Milk")), spec.Works, "", true},
		{"Each check starts afresh, and waits for a slow save", adding("slow", listed("slow")), spec.Works, "", true},
		{"A slow answer gets more time", adding("slow", `await expect(member.getByText("Saved")).toBeVisible();`), spec.Works, "", false},
		{"A check leaves things in its browsers", `const [member, small] = [await signIn("member"), await signIn("member", 2)];
await small.setViewportSize({ width: 320, height: 500 });
for (const who of [page, member, small]) {
  await who.goto("/");
  await who.evaluate(() => (localStorage.left = sessionStorage.left = document.cookie = "left=1"));
  await expect(who.getByRole("heading")).toBeVisible();
}`, spec.Works, "", false},
		{"and the next finds none of them", `await page.goto("/");
for (const who of [page, await reopen(page), await reopen(page), await reopen(page), await reopen(page)]) {
  await expect(who.getByRole("heading")).toHaveText("Visitor");
  expect(await who.evaluate(() => [localStorage.length, sessionStorage.length, document.cookie, innerWidth])).toEqual([0, 0, "", 1280]);
}`, spec.Works, "", false},
		{"Each role is itself, with \"quotes\" and `ticks` ${1}",
			`const [editor, owner, second] = [await signIn("editor"), await signIn("owner"), await signIn("member", 2)];
for (const [who, heading] of [[page, "Visitor"], [editor, "Editor"], [owner, "Owner"], [second, second.account.name]]) {
  await who.goto("/");
  await expect(who.getByRole("heading")).toHaveText(heading);
}
await second.getByLabel("Photo").setInputFiles(picture);
await second.getByRole("button", { name: "Add" }).click();
await expect(second.getByText("picture.png")).toBeVisible();`, spec.Works, "", false},
		{"A save that only says so", adding("toast", listed("toast")), spec.Fails,
			`(?s)^The check failed at: await expect.*showed:.*listitem: 1. Welcome`, true},
		{"A crash that the check overlooks", adding("crash", `await expect((await reopen(member)).getByRole("heading")).toBeVisible();`),
			spec.Fails, `(?s)answered 500.*the add action broke`, false},
		{"A toast is no proof", adding("toast", `await expect(member.getByText("Saved")).toBeVisible();`), spec.NotChecked, "Call reopen", true},
		{"Nor is the old browser", adding("toast", `await reopen(member);
await expect(member.getByText("Saved")).toBeVisible();`), spec.NotChecked, "Call reopen", true},
		{"Nor is an absence", `await page.goto("/");
expect(1).toBe(1);
await expect(page.getByText("Secret")).toHaveCount(0);
await expect(page.getByText("Secret"), "is gone").toBeHidden();
await expect(page.getByText("Secret")).not.toBeVisible();`, spec.NotChecked, "never saw", false},
		{"Words that the owner changed are followed", `const member = await signIn("member");
await member.goto("/");
await member.getByLabel("Subject").fill("Eggs");
await member.locator("form").getByRole("button", { name: "Put it " + "down", exact: true }).click();
await expect(member.getByText(/^Kept$/)).toBeVisible();
await expect(member.getByRole("listitem").filter({ hasText: "hello" })).toHaveText(["1. Hello"]);
await expect(member.getByRole("main")).not.toContainText("Goodbye");`, spec.Works, "", false},
		{"also where they must be absent", `await page.goto("/");
await expect(page.getByRole("heading")).toBeVisible();
expect(await page.getByText("Hello").count()).toBe(0);`, spec.Fails, "toBe", false},
		{"A letter arrives", "", spec.NotChecked, `^No "post" here\.$`, false},
	}
	var requirements []spec.Requirement
	suite := acceptance.SuiteOf(nil, nil)
	require.NoError(t, suite.PutHelpers(helpers))
	suite.Follow([]spec.Rename{{From: "Subject (short)", To: "Title"}, {From: "Put it down", To: "Store"}, {From: "Kept", To: "Saved"}})
	suite = acceptance.SuiteOf(suite.Tree(), nil)
	suite.Follow([]spec.Rename{{From: "Store", To: "Add"}, {From: "Hello", To: "Welcome"}})
	for i, one := range cases {
		requirement := spec.Requirement{ID: fmt.Sprint("R", i+1), Text: one.text, Stored: one.stored}
		requirements = append(requirements, requirement)
		if one.body == "" {
			suite.Excuse(requirement, `No "post" here.`)
		} else {
			require.NoError(t, suite.Put(requirement, one.body))
		}
	}

	var outcomes map[string]acceptance.Outcome
	failure, err := app.Rehearse(t.Context(), notesApp(t, app), apps.NoData,
		func(ctx context.Context, stage workbench.Stage) (*spec.Failure, error) {
			runner, err := acceptance.On(ctx, stage)
			if err == nil {
				outcomes, err = runner.Run(ctx, suite, requirements)
			}
			return nil, err
		})
	require.NoError(t, errors.Join(err, failure.Err()))
	for i, one := range cases {
		outcome := outcomes[requirements[i].ID]
		assert.Equal(t, one.status, outcome.Status, "%s: %s", one.text, outcome.Detail)
		assert.Regexp(t, one.detail, outcome.Detail, one.text)
	}
	assert.Equal(t, "image/jpeg", http.DetectContentType(outcomes["R1"].Screenshot))
}
