package onpage_test

import (
	"bytes"
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent/onpage"
	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/tables"
	"github.com/eveable/eveable/starter"
)

const homePage = `import { Hero } from "@/components/ui/hero";
import { Page } from "@/components/ui/page";
import { load } from "drizzle-orm";

export default async function Home() {
  const dishes = await load();
  return (
    <Page hero={<Hero title="Lunch, sorted" />}>
      <img src="/uploads/old.png" alt="A table" />
      <ul>{dishes.map((dish) => <li key={dish.id}>{dish.name ?? "Surprise"}</li>)}</ul>
      <p>Cooked by {dishes[0].cook}</p>
      <button aria-label={"Orders: Order " + dishes[0].name}>Order</button>
    </Page>
  );
}
`

const (
	inPage  = " div div main div div div body"
	inBrand = " a div header div body"
)

func noData(context.Context, string, []string) ([]tables.Holder, error) { return nil, nil }

func lunchApp(t *testing.T) onpage.Version {
	theme, _ := starter.ThemeNamed("garden")
	theme.Palette.Primary, theme.Palette.Background = "#DC143C", "#ffffff"
	brief := spec.Brief{
		Plan:   spec.Plan{Name: "Canteen"},
		Design: &spec.Design{DesignSpec: spec.DesignSpec{Style: theme.Name, Palette: theme.Palette, Shell: "topbar"}},
		Requirements: []spec.Requirement{
			{ID: "R1", Text: "Buttons are crimson."}, {ID: "R2", Text: "Late orders show in red, with salmon and white wine first."},
			{ID: "R3", Text: "Headings are set in Fraunces."},
		},
	}
	files, err := starter.NewApp(brief)
	require.NoError(t, err)
	files["app/page.tsx"], files["public/uploads/old.png"] = []byte(homePage), []byte("old")
	return onpage.Version{Version: session.Version{Commit: "lunch", Source: session.Source{Brief: brief}}, Files: starter.Completed(files)}
}

func TestAnAppsWordsAndPicturesAreChangedWhereTheyAreWritten(t *testing.T) {
	version := lunchApp(t)
	photo := at("img"+inPage, "")
	photo.Picture = "/uploads/old.png"
	name := version.Locate(t.Context(), at("span"+inBrand, "Canteen"), noData)
	title := version.Locate(t.Context(), at("h1 div div main div div div body", "Lunch, sorted"), noData)
	pattern := version.Locate(t.Context(), at("path g svg div div div main div div div body", ""), noData)
	shown := version.Locate(t.Context(), photo, noData)
	assert.Equal(t, "Source: app/page.tsx:8", title.Context)
	assert.Equal(t, "A table", shown.Text)

	change, err := version.Change([]onpage.Edit{
		text(title.Target, "Draft"), picture(t, name.Logo, ""), picture(t, pattern.Target, `A "full" plate`), picture(t, shown.Target, "Soup"),
		text(version.Locate(t.Context(), at("button"+inPage, "Order"), noData).Target, "Take"),
		text(name.Target, "The Hatch"), text(title.Target, `Say "{yes}"`),
	}, "")
	require.NoError(t, err)
	page := string(change.Files["app/page.tsx"])
	assert.Regexp(t, `<Hero image=\{\{ src: "/uploads/my-photo-\w+.png", alt: "A \\"full\\" plate" \}\} title`, page)
	assert.Contains(t, page, `title={"Say \"{yes}\""} />`)
	assert.Regexp(t, `<img src="/uploads/my-photo-\w+.png" alt="Soup" />`, page)
	assert.Regexp(t, `<AppShell logo=\{<img src="/uploads/my-photo-\w+.png" alt="" />\}`, string(change.Files["app/layout.tsx"]))
	assert.Contains(t, string(change.Files["app/about.json"]), `"name": "The Hatch"`)
	assert.Equal(t, []spec.Rename{
		{From: "Order", To: "Take"}, {From: "Canteen", To: "The Hatch"}, {From: "Lunch, sorted", To: `Say "{yes}"`},
	}, change.Renamed)
	assert.Contains(t, page, `<button aria-label={"Orders: Take " + dishes[0].name}>Take</button>`)
	files := handedit.Applied(version.Files, change.Files)
	assert.NotContains(t, files, "public/uploads/old.png")
	assert.Len(t, files, len(version.Files))

	back := []onpage.Edit{text(title.Target, "Draft"), text(title.Target, title.Text)}
	_, err = version.Change(back, "")
	require.ErrorContains(t, err, "Nothing has changed")
	change, err = version.Change(back, "an-earlier-save")
	require.NoError(t, err)
	assert.Equal(t, homePage, string(change.Files["app/page.tsx"]))
}

func TestDataLeadsToItsRowAndIsNeverTakenForCode(t *testing.T) {
	version := lunchApp(t)
	holding := func(kept ...string) onpage.Search {
		return func(_ context.Context, text string, _ []string) ([]tables.Holder, error) {
			if slices.Contains(kept, text) {
				return []tables.Holder{{Table: tables.Name{ID: "dishes", Name: "dishes"}, Column: "name", Row: "7"}}, nil
			}
			return nil, nil
		}
	}
	place := version.Locate(t.Context(), at("li ul"+inPage, "Canteen"), holding("Canteen"))
	assert.Equal(t, &onpage.Row{Table: "dishes", TableName: "dishes", ID: "7", Column: "name"}, place.Row)
	assert.Equal(t, 10, place.Line)
	assert.Empty(t, place.Target)

	surprise, cook := at("li ul"+inPage, "Surprise"), at("p"+inPage, "Cooked by Ann")
	assert.NotEmpty(t, version.Locate(t.Context(), surprise, noData).Target)
	assert.Contains(t, version.Locate(t.Context(), surprise, holding("Surprise")).Reason, "not certain")
	tooSlow := func(context.Context, string, []string) ([]tables.Holder, error) { return nil, tables.ErrNotSearched }
	assert.Empty(t, version.Locate(t.Context(), surprise, tooSlow).Target)
	assert.Equal(t, "Cooked by", version.Locate(t.Context(), cook, holding("Ann")).Text)
	cook.Offset = len("Cooked by A")
	assert.Equal(t, onpage.InRow, version.Locate(t.Context(), cook, holding("Ann")).Kind)
}

func TestAnAppsThemeChangesAsTheStarterWouldWriteItAndKeepsItsOwnRules(t *testing.T) {
	version, palette := lunchApp(t), starter.Themes()[5].Palette
	edits := []onpage.Edit{{Op: onpage.OpTheme, Theme: &onpage.Theme{Palette: &palette, HeadingFont: "Oswald", Corners: "slight"}}}
	change, err := version.Change(edits, "")
	require.NoError(t, err)
	brief := version.Source.Brief
	brief.Design = &spec.Design{DesignSpec: *change.Design}
	fresh, err := starter.WithDesign(version.Files, brief)
	require.NoError(t, err)
	assert.Equal(t, string(fresh[starter.ThemePath]), string(change.Files[starter.ThemePath]))
	assert.Contains(t, string(change.Files["app/icon.svg"]), palette.Primary)
	assert.Contains(t, change.Packages, "@fontsource-variable/oswald")
	assert.Equal(t, []spec.Requirement{brief.Requirements[0], brief.Requirements[2]}, change.Outdated)

	own := bytes.Replace(version.Files[starter.ThemePath], []byte("--primary: #dc143c"), []byte("--primary: #00F"), 1)
	version.Files[starter.ThemePath] = append(own, ".dark { --radius: 3px; }\n"...)
	theme := version.Editable().Theme
	assert.Equal(t, "#0000ff", theme.Palette.Primary)
	theme.Corners = "square"
	change, err = version.Change([]onpage.Edit{{Op: onpage.OpTheme, Theme: theme}}, "")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)--radius: 0rem;.*--primary: #00F;.*\.dark \{ --radius: 3px; \}`, string(change.Files[starter.ThemePath]))
	assert.Empty(t, change.Outdated)

	delete(version.Files, starter.ThemePath)
	assert.Nil(t, version.Editable().Theme)
	_, err = version.Change(edits, "")
	assert.ErrorContains(t, err, "sets its own colours")
}
