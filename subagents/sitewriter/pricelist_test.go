package sitewriter

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
)

func withMenu() (spec.Brief, spec.Site) {
	brief, site := plantShop()
	brief.Material = []spec.Material{{Name: "menu.pdf", Fresh: true, Groups: []spec.ItemGroup{
		{Title: "Food", Note: "Until 3", Items: []spec.ListedItem{
			{Name: "Soup", Description: "With bread", Price: "£5.45"}, {Name: "Pie", Price: "£9.15"},
		}},
		{Title: "Drinks", Items: []spec.ListedItem{{Name: "Tea", Price: "£2.05"}}},
	}}}
	return brief, site
}

func menuOf(site spec.Site) (items []spec.Item) {
	for _, section := range site.Sections {
		if section.Kind == spec.SectionMenu {
			items = append(items, section.Items...)
		}
	}
	return items
}

func writeWith(t *testing.T, brief spec.Brief, site spec.Site, asAsked []string, items ...spec.Item) spec.Site {
	t.Helper()
	if len(items) > 0 {
		site.Sections = append(site.Sections, spec.Section{ID: "menu", Kind: spec.SectionMenu, Heading: "To eat", Items: items})
	}
	written, err := Write(t.Context(), modeltest.NewScript(modeltest.JSON(answer{site, departures{asAsked}})), brief, nil)
	require.NoError(t, err)
	return written
}

func TestAPriceListIsExactWhateverTheModelWrote(t *testing.T) {
	for name, items := range map[string][]spec.Item{
		"nothing":   nil,
		"one item":  {{Group: "Food", Title: "Soup"}},
		"regrouped": {{Group: "To start", Title: "SOUP", Text: "Hearty", Value: "£6", Placeholder: true}, {Title: "Lobster", Value: "£40"}},
		"invented":  {{Title: "Lobster", Value: "£40"}},
	} {
		brief, site := withMenu()
		written := writeWith(t, brief, site, nil, items...)
		assert.Equal(t, brief.Material[0].Items(), menuOf(written), name)
		assert.Equal(t, []string{"All 3 items that were read from “menu.pdf” are on the page. Look them over before you publish."},
			MaterialNotes(brief, written))
	}
}

func TestTheOwnerMayDepartFromTheirListAndIsTold(t *testing.T) {
	brief, site := withMenu()
	brief.Notes = []string{"Leave out the pie. Tea is now £2.25"}
	written := writeWith(t, brief, site, []string{"Pie", "Tea"}, spec.Item{Group: "Drinks", Title: "Tea", Value: "£2.25"})
	assert.Equal(t, []spec.Item{
		{Group: "Food", Title: "Soup", Text: "With bread", Value: "£5.45"}, {Group: "Drinks", Title: "Tea", Value: "£2.25"},
	}, menuOf(written))
	assert.Equal(t, "Food: Until 3", written.Sections[len(written.Sections)-1].Text)
	assert.Equal(t, []string{"Left out of “menu.pdf”, or different: Pie, Tea."}, MaterialNotes(brief, written))
}

func TestALongListIsSplit(t *testing.T) {
	brief, site := withMenu()
	for n := range spec.MaxSectionItems {
		drinks := &brief.Material[0].Groups[1]
		drinks.Items = append(drinks.Items, spec.ListedItem{Name: fmt.Sprint("Wine ", n), Price: "£7"})
	}
	assert.Equal(t, brief.Material[0].Items(), menuOf(writeWith(t, brief, site, nil)))
}

func TestAnEditTakesAListOnlyIfItIsAboutIt(t *testing.T) {
	brief, site := withMenu()
	old := []spec.Item{{Group: "Food", Title: "Soup", Value: "£4"}, {Group: "Food", Title: "Stew", Value: "£8"}}
	site.Sections = append(site.Sections, spec.Section{ID: "menu", Kind: spec.SectionMenu, Heading: "To eat", Items: old})
	edit := func(change Change) []spec.Item {
		script := modeltest.NewScript(modeltest.JSON(Patch{Summary: "Done.", Changes: []Change{change}}))
		edited, err := Edit(t.Context(), script, brief, site, "Use this", nil)
		require.NoError(t, err)
		return menuOf(edited.Site)
	}
	assert.Equal(t, old, edit(Change{Op: "set", Path: "/sections/menu/heading", Text: "Lunch"}))
	exact := brief.Material[0].Items()
	assert.Equal(t, exact, edit(Change{Op: "set", Path: "/sections/menu/items", JSON: `[{"group":"Food","title":"Soup"}]`}))
	assert.Equal(t, []spec.Item{exact[0], exact[1], old[1], exact[2]},
		edit(Change{Op: "insert", Path: "/sections/menu/items/-", JSON: `{"group":"Food","title":"Pie"}`}))
}
