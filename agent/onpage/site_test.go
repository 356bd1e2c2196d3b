package onpage_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent/onpage"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/generatesite"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
	"github.com/eveable/eveable/tools/origin"
)

func cafe() spec.Site {
	theme, _ := starter.ThemeNamed("garden")
	return spec.Site{
		Name: "Fern", Language: "en", Title: "Fern", Description: "A café.", Theme: theme.Name, Palette: theme.Palette, Motif: "coffee",
		Labels: spec.EnglishLabels(), Phone: &spec.Fact{Text: "01632 960000", Placeholder: true},
		Action: &spec.Link{Label: "Menu", Href: "#menu"},
		Sections: []spec.Section{
			{ID: "top", Kind: spec.SectionHero, Heading: "Fern", Text: "Good coffee.\n\nWe have:\n- Cake\n- Soup", Actions: []spec.Link{
				{Label: "See the menu", Href: "#menu"}, {Label: "Call 01632 960000", Href: "tel:01632960000", Placeholder: true},
				{Label: "Book", Href: "https://example.com", Placeholder: true},
			}},
			{ID: "menu", Kind: spec.SectionMenu, NavLabel: "Menu", Heading: "Menu", Items: []spec.Item{
				{Group: "Drinks", Title: "Tea", Value: "£2"}, {Group: "Food", Title: "Scone", Value: "£2"},
				{Group: "Drinks", Title: "Mocha", Text: "Rich and dark.", Value: "£9", Placeholder: true},
			}},
		},
	}
}

func versionOf(t *testing.T, site spec.Site) onpage.Version {
	files, err := generatesite.Generate(site, generatesite.Assets{})
	require.NoError(t, err)
	source := session.Source{Site: &site, Brief: spec.Brief{Design: &spec.Design{}}}
	return onpage.Version{Version: session.Version{Number: 1, Commit: model.JSON(site), Source: source}, Files: files}
}

// at reads "p.title li@1 section#menu": an element and its ancestors, with their ids, classes and indexes.
func at(chain, text string) origin.Element {
	var nodes []origin.Node
	for word := range strings.FieldsSeq(chain) {
		word, index, indexed := strings.Cut(word, "@")
		names := strings.Split(word, ".")
		node := origin.Node{Classes: names[1:]}
		node.Tag, node.ID, _ = strings.Cut(names[0], "#")
		if indexed {
			node.Index = new(int(index[0] - '0'))
		}
		nodes = append(nodes, node)
	}
	return origin.Element{Node: nodes[0], Ancestors: nodes[1:], Text: text}
}

const (
	inHero = " div.intro div.hero-copy div.wrap section#top.band.hero main body"
	inMenu = " div.groups div.content div.wrap section#menu.band.menu main body"
)

func text(target, words string) onpage.Edit {
	return onpage.Edit{Op: onpage.OpText, Target: target, Text: words}
}

func picture(t *testing.T, target, alt string) onpage.Edit {
	var data bytes.Buffer
	require.NoError(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, 2, 2))))
	return onpage.Edit{Op: onpage.OpPicture, Target: target, Text: alt, Picture: &onpage.Picture{Name: "../My Photo.PNG", Data: data.Bytes()}}
}

func edited(t *testing.T, edits ...onpage.Edit) spec.Site {
	change, err := versionOf(t, cafe()).Change(edits, "")
	require.NoError(t, err)
	assert.Empty(t, change.Files)
	return *change.Site
}

func TestAClickOnASiteLeadsToItsOwnField(t *testing.T) {
	version := versionOf(t, cafe())
	art := at("img div.picture div.wrap section#top", "")
	art.Picture = "/art/top.svg"
	for want, clicked := range map[string]origin.Element{
		"/name":                        at("a.brand div.wrap header.site-header body", "Fern"),
		"/sections/top/heading":        at("h1"+inHero, "Fern"),
		"/sections/top/text#25-29":     at("li ul.points div.prose"+inHero, "Cake"),
		"/sections/menu/navLabel":      at("a nav div.wrap header.site-header body", "Menu"),
		"/action/label":                at("a.button nav div.wrap header.site-header body", "Menu"),
		"/sections/menu/heading":       at("h2 div.intro div.wrap section#menu", "Menu"),
		"/sections/menu/items/0/value": at("bdi.value div.title-row div.stack li@0 ul.items div@0"+inMenu, "£2"),
		"/sections/menu/items/1/value": at("bdi.value div.title-row div.stack li@0 ul.items div@1"+inMenu, "£2"),
		"/sections/menu/items/2/title": at("p.title div.title-row div.stack li@1 ul.items div@0"+inMenu, "Mocha"),
		"/sections/menu/items/1/group": at("h3.group-title div@1"+inMenu, "Food"),
		"/phone/text":                  at("bdi dd div dl.facts div.wrap footer", "01632 960000"),
		"/sections/top/image":          art,
		"":                             at("bdi.value div.title-row div.stack li ul.items div"+inMenu, "£2"),
	} {
		assert.Equal(t, want, version.Locate(t.Context(), clicked, noData).Target)
	}
	assert.Empty(t, version.Locate(t.Context(), at("span.placeholder div.stack li@1 ul.items div@0"+inMenu, "Placeholder"), noData).Target)
	assert.Regexp(t, `^Place in the site: /sections/top/heading\nSource: app/page.tsx:\d+$`,
		version.Locate(t.Context(), at("h1"+inHero, "Fern"), noData).Context)
}

func TestWordsThatWereChangedInASitesCodeAreEditedThere(t *testing.T) {
	version := versionOf(t, cafe())
	version.Commit, version.Files["app/page.tsx"] = t.Name(), bytes.Replace(version.Files["app/page.tsx"], []byte("Good"), []byte("Fine"), 1)
	place := version.Locate(t.Context(), at("p div.prose"+inHero, "Fine coffee."), noData)
	change, err := version.Change([]onpage.Edit{text(place.Target, "Great tea."), text("/name", "Moss")}, "")
	require.NoError(t, err, place.Reason)
	assert.Contains(t, string(change.Files["app/page.tsx"]), `"Great tea.\n\nWe have:`)
	assert.Equal(t, "Moss", change.Site.Name)
}

func TestTypingOnASite(t *testing.T) {
	odd := "</think> ```json {\"a\": 1}``` ${x} <b>"
	site := edited(t, text("/sections/top/text#25-29", ""), text("/sections/top/text#0-12", "x"),
		text("/sections/top/text#0-12", "A.\r\n\r\nB."),
		text("/sections/menu/heading", " Our\nmenu "), text("/sections/menu/items/0/group", "Hot"), text("/email/text", "hi@fern.example"),
		text("/phone/text", "0113 496 0123"), text("/sections/top/actions/2/href", "book.fern.example/table"), text("/name", odd))
	assert.Equal(t, "A.\n\nB.\n\nWe have:\n- Soup", site.Sections[0].Text)
	assert.Equal(t, []string{odd, odd, odd}, []string{site.Name, site.Title, site.Sections[0].Heading})
	assert.Equal(t, "Our menu", site.Sections[1].Heading)
	assert.Equal(t, "Hot", site.Sections[1].Items[2].Group)
	assert.Equal(t, []spec.Link{
		{Label: "Call 0113 496 0123", Href: "tel:01134960123"}, {Label: "Book", Href: "https://book.fern.example/table"},
	}, site.Sections[0].Actions[1:])
	assert.Equal(t, []string{"Our menu: Mocha"}, site.Placeholders())
	assert.Nil(t, edited(t, text("/phone/text", "")).Phone)
}

func TestTheOldNameStaysOnlyWhereItWasTypedAfterTheNewOne(t *testing.T) {
	site := edited(t, text("/sections/top/text#0-12", "Try Fern."), text("/name", "Moss"), text("/sections/top/text#25-29", "Once Fern"))
	assert.Equal(t, "Try Moss.\n\nWe have:\n- Once Fern\n- Soup", site.Sections[0].Text)
}

func TestAMarkStaysUntilNothingMadeUpIsLeft(t *testing.T) {
	const mocha, added = "/sections/menu/items/2", "/sections/menu/items/3"
	add := onpage.Edit{Op: onpage.OpAdd, Target: added}
	for i, c := range []struct {
		edits  []onpage.Edit
		marked bool
	}{
		{[]onpage.Edit{text(mocha+"/title", "Hot chocolate")}, true},
		{[]onpage.Edit{text(mocha+"/value", "£3.10")}, false},
		{[]onpage.Edit{{Op: onpage.OpConfirm, Target: mocha}}, false},
		{[]onpage.Edit{{Op: onpage.OpConfirm, Target: "/sections/menu"}}, false},
		{[]onpage.Edit{add, text(added+"/value", "£4")}, true},
		{[]onpage.Edit{add, text(added+"/value", "£4"), text(added+"/title", "Latte")}, false},
		{[]onpage.Edit{add, text(added+"/value", ""), text(added+"/title", "Water")}, false},
	} {
		items := edited(t, c.edits...).Sections[1].Items
		assert.Equal(t, c.marked, items[len(items)-1].Placeholder, "case %d", i)
	}
}

func TestEveryKindCanBeAddedMarkedAndTypedOver(t *testing.T) {
	version := versionOf(t, cafe())
	kinds := version.Editable().Kinds
	require.Len(t, kinds, len(spec.SiteLayouts))
	samples, err := version.Samples()
	require.NoError(t, err)
	require.NoError(t, samples.Validate())
	for _, kind := range kinds {
		edits := []onpage.Edit{{Op: onpage.OpAdd, Target: "/sections/new", Kind: kind.Kind, Before: "/sections/menu"}}
		marks := func() int {
			change, err := version.Change(edits, "")
			require.NoError(t, err, kind.Kind)
			assert.Equal(t, "new", change.Site.Sections[1].ID)
			return len(change.Site.Placeholders()) - len(cafe().Placeholders())
		}
		assert.Equal(t, 1, marks(), kind.Kind)
		edits = append(edits, text("/sections/new/text", "Mine"))
		for i := range kind.Sample.Items {
			if item := fmt.Sprint("/sections/new/items/", i); i > 0 {
				edits = append(edits, onpage.Edit{Op: onpage.OpRemove, Target: item})
			} else {
				edits = append(edits, text(item+"/title", "Mine"), text(item+"/text", "Mine"), text(item+"/value", "7"), text(item+"/detail", ""))
			}
		}
		assert.Zero(t, marks(), kind.Kind)
	}
}

func TestTargetsKeepTheirItemsWhateverIsMovedOrRemoved(t *testing.T) {
	random, site := rand.New(rand.NewPCG(19, 3)), cafe()
	site.Sections[1].Items = slices.Repeat([]spec.Item{{Title: "Tea"}}, 4)
	version := versionOf(t, site)
	target := func(number int) string { return fmt.Sprint("/sections/menu/items/", number) }
	for range 10 {
		var edits []onpage.Edit
		order := []int{0, 1, 2, 3}
		for number := 4; number < 10; number++ {
			edit, from := onpage.Edit{Op: []string{onpage.OpAdd, onpage.OpMove, onpage.OpRemove}[random.IntN(3)]}, random.IntN(len(order))
			moved := number
			if len(order) == 1 {
				edit.Op = onpage.OpAdd
			} else if edit.Op != onpage.OpAdd {
				moved, order = order[from], slices.Delete(slices.Clone(order), from, from+1)
			}
			if place := random.IntN(len(order) + 1); edit.Op != onpage.OpRemove {
				if place < len(order) {
					edit.Before = target(order[place])
				}
				order = slices.Insert(order, place, moved)
			}
			edit.Target = target(moved)
			edits = append(edits, edit)
		}
		for _, number := range order {
			edits = append(edits, text(target(number)+"/title", fmt.Sprint(number)))
		}
		trial, err := version.Try(edits)
		require.NoError(t, err)
		require.Len(t, trial.Sections[1].Items, len(order))
		for i, item := range trial.Sections[1].Items {
			require.Equal(t, [2]string{target(order[i]), fmt.Sprint(order[i])}, [2]string{item.Target, item.Title})
		}
	}
}

func TestARemovedSectionTakesItsLinks(t *testing.T) {
	site := edited(t, onpage.Edit{Op: onpage.OpMove, Target: "/sections/top"}, onpage.Edit{Op: onpage.OpRemove, Target: "/sections/menu"},
		text("/sections/top/actions/2/label", "Reserve"))
	assert.Nil(t, site.Action)
	require.Len(t, site.Sections[0].Actions, 2)
	assert.Equal(t, "Reserve", site.Sections[0].Actions[1].Label)
}

func TestASitesPicturesAndThemeReachItsFiles(t *testing.T) {
	version, palette := versionOf(t, cafe()), starter.Themes()[3].Palette
	edits := []onpage.Edit{
		picture(t, "/logo", ""), picture(t, "/sections/menu/items/1/image", "A scone"),
		{Op: onpage.OpTheme, Theme: &onpage.Theme{Palette: &palette, HeadingFont: "Oswald", BodyFont: "DM Sans", Corners: "square"}},
	}
	change, err := version.Change(edits, "")
	require.NoError(t, err)
	assert.Equal(t, spec.Look{HeadingFont: "Oswald", Corners: "square"}, *change.Site.Look)
	assert.Equal(t, spec.Typography{Heading: "Oswald", Body: "DM Sans"}, change.Design.Typography)
	assets, notes, err := generatesite.Resolve(t.Context(), *change.Site, generatesite.Assets{}, change.Uploads, nil)
	require.NoError(t, err)
	assert.Empty(t, notes)
	files, err := generatesite.Generate(*change.Site, assets)
	require.NoError(t, err)
	assert.Regexp(t, `src: "/images/\w+.png", alt: "A scone"`, string(files["app/page.tsx"]))
	assert.Contains(t, string(files["site.ts"]), `logo: "/images/`)
	assert.Contains(t, string(files["package.json"]), "oswald")

	trial, err := version.Try(edits)
	require.NoError(t, err)
	assert.Contains(t, trial.Art, "/art/top.svg")
	assert.Contains(t, trial.CSS, "--radius: 0rem;")
	for declaration := range strings.SplitAfterSeq(strings.Trim(strings.TrimPrefix(trial.CSS, ":root"), "{}"), ";") {
		assert.Contains(t, string(files[starter.ThemePath]), declaration)
	}
}

func TestWrongEditsAreRefusedInPlainWords(t *testing.T) {
	version := versionOf(t, cafe())
	remove := func(target string) onpage.Edit {
		return onpage.Edit{Op: onpage.OpRemove, Target: "/sections/" + target}
	}
	for want, edits := range map[string][]onpage.Edit{
		"Nothing has changed":           {text("/name", "Fern")},
		"“Menu” cannot be left empty":   {text("/sections/menu/heading", " \n")},
		"“me” is not an email address":  {text("/email/text", "me")},
		"is not a web address":          {text("/action/href", "javascript:alert(1)")},
		"control character":             {text("/name", "a\x00b")},
		"at most 50000 bytes":           {text("/name", strings.Repeat("é", 25_001))},
		"at most 200 changes":           make([]onpage.Edit, 201),
		"not in this version":           {text("/sections/top/text#3-900", "x")},
		"That part is not":              {text("/labels/placeholder", "x")},
		"needs at least one item":       {remove("menu/items/0"), remove("menu/items/1"), remove("menu/items/2")},
		"needs at least one section":    {remove("menu"), remove("top")},
		"Another section has the id":    {{Op: onpage.OpAdd, Target: "/sections/menu", Kind: "faq"}},
		"no kind of section called “x”": {{Op: onpage.OpAdd, Target: "/sections/new", Kind: "x"}},
		"id is up to 64 lower-case":     {{Op: onpage.OpAdd, Target: "/sections/New/one", Kind: "faq"}},
		`There is no font "Comic Sans"`: {{Op: onpage.OpTheme, Theme: &onpage.Theme{BodyFont: "Comic Sans"}}},
		"is not of the form #rrggbb":    {{Op: onpage.OpTheme, Theme: &onpage.Theme{Palette: &spec.Palette{Primary: "red;}"}}}},
		"“notes.txt” cannot be used":    {{Op: onpage.OpPicture, Target: "/logo", Picture: &onpage.Picture{Name: "notes.txt"}}},
	} {
		_, err := version.Change(edits, "")
		assert.ErrorContains(t, err, want)
	}
}

func TestAnEditLeavesTheRestOfASiteAsItWas(t *testing.T) {
	for _, sample := range sitetest.Samples() {
		change, err := versionOf(t, sample.Site).Change([]onpage.Edit{text("/description", "New.")}, "")
		require.NoError(t, err, sample.Name)
		sample.Site.Description = "New."
		assert.JSONEq(t, model.JSON(sample.Site), model.JSON(change.Site))
	}
}

func BenchmarkTheMostEditsOfALargeSite(b *testing.B) {
	site := cafe()
	site.Sections[1].Items = slices.Repeat(site.Sections[1].Items, spec.MaxSectionItems/3)
	version := onpage.Version{Version: session.Version{Source: session.Source{Site: &site}}}
	var edits []onpage.Edit
	for i := range onpage.MaxEdits {
		edits = append(edits, text(fmt.Sprintf("/sections/menu/items/%d/value", i), "£5"))
	}
	for b.Loop() {
		_, err := version.Change(edits, "")
		require.NoError(b, err)
	}
}
