package offline

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
)

var menuCard = spec.Material{
	Name: "menu.pdf", Fresh: true,
	Rest: "# The Copper Kettle — Autumn Menu\nThe Old Dairy, Market Square, Ludlow SY8 1AB · 01632 960111\nOpening hours\n" +
		"Monday – Friday 8am – 4pm\nSaturday ........ 9am – 3pm\nBreakfast served daily 8–11am\nAll our eggs are free range.",
	Groups: []spec.ItemGroup{
		{Title: "Coffee", Items: []spec.ListedItem{{Name: "flat white", Price: "3.20"}, {Name: "Tea for two", Price: "£4 / £5"}}},
		{Title: "Food", Items: []spec.ListedItem{{Name: "Soup", Description: "With bread (v)", Price: "6.50"}}},
	},
}

func TestAnAttachedMenuBecomesThePage(t *testing.T) {
	for _, request := range []string{"make a site for my cafe", "", "here you go", "A site for my cafe with a menu and prices"} {
		brief := drafted(t, spec.Brief{Request: request, Material: []spec.Material{menuCard}})
		site, details := Site(brief, nil), Details(brief)
		assert.Equal(t, "menu hours location contact", ids(site), request)
		assert.Equal(t, menuCard.Items(), site.Sections[1].Items)
		assert.Empty(t, site.Placeholders())
		assert.Equal(t, []string{"The Copper Kettle", "The Old Dairy, Market Square, Ludlow SY8 1AB", "01632 960111"},
			[]string{details.Name, details.Address, details.Phone})
		assert.Equal(t, []spec.Hours{{Days: "Monday – Friday", Times: "8am – 4pm"}, {Days: "Saturday", Times: "9am – 3pm"}}, details.Hours)
		assert.Equal(t, []string{"Breakfast served daily 8–11am", "All our eggs are free range"}, brief.Draft.Unread)
	}

	told := Details(drafted(t, spec.Brief{
		Request: "A site for a cafe called Nook. Call 01632 960999.", Material: []spec.Material{menuCard}, Brand: &spec.Brand{Name: "Team"},
		Instructions: "Be friendly. Our email is hi@nook.example",
	}))
	assert.Equal(t, []string{"Nook", "01632 960999", "hi@nook.example"}, []string{told.Name, told.Phone, told.Email})
}

func TestALongMenuGoesOnInMoreSections(t *testing.T) {
	long := spec.Material{Name: "menu.csv", Groups: []spec.ItemGroup{{}}}
	for i := range 2*spec.MaxSectionItems + 1 {
		long.Groups[0].Items = append(long.Groups[0].Items, spec.ListedItem{Name: fmt.Sprint("Dish ", i), Price: "£1"})
	}
	var items []spec.Item
	for _, section := range Site(drafted(t, spec.Brief{Request: "a site for my cafe", Material: []spec.Material{long}}), nil).Sections {
		items = append(items, section.Items...)
	}
	assert.Equal(t, long.Items(), items)
}

func TestANewMenuReplacesTheOldOneOnlyIfToldTo(t *testing.T) {
	site := Site(cafe, nil)
	for words, count := range map[string]int{"here is our new menu": 3, "add these to the menu": 5, "": 0, "only the soup": 0} {
		after, _, err := Change(cafe, site, Message{Text: words, Documents: []spec.Material{menuCard}, Attached: true})
		if assert.Equal(t, count == 0, err != nil, words); count > 0 {
			assert.Len(t, after.Sections[1].Items, count, words)
		}
	}
}

func TestWhatIsCorrectedIsWhatIsBuilt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 5))
	maybe := func(text string) string { return []string{"", text + fmt.Sprint(random.IntN(3))}[random.IntN(2)] }
	for _, request := range []string{"a site for my plumbing business", cafe.Request, plantShop + " Add a map and our story."} {
		brief := drafted(t, spec.Brief{Request: request}, "a.jpg", "b.jpg")
		for range 40 {
			want := Details(brief)
			want.Name, want.Summary, want.Address, want.Phone = maybe("Tea & <b>"), maybe("Cafe "), maybe("Unit "), maybe("ask for Jo ")
			want.Headline, want.Intro, want.About = fmt.Sprint(random.Int()), fmt.Sprint(random.Int()), maybe("One.\n\nTwo ")
			want.Email, want.ContactForm, want.Hours, want.Lists[0].Items = maybe("a@b.c"), random.IntN(2) == 0, nil, nil
			for i := range random.IntN(3) {
				want.Hours = append(want.Hours, spec.Hours{Days: fmt.Sprint("Day ", i), Times: maybe("till ")})
			}
			for i := range random.IntN(12) {
				item := spec.ListItem{Title: fmt.Sprint("add a login ", i), Value: maybe("£"), Text: maybe("Nice "), Group: maybe("Part ")}
				want.Lists[0].Items = append(want.Lists[0].Items, item)
			}
			want.Photos = []spec.Photo{
				{Upload: "a.jpg", Place: []string{spec.PhotoTop, spec.PhotoGallery}[random.IntN(2)], Caption: "The door"},
				{Upload: "b.jpg", Place: []string{spec.PhotoLogo, spec.PhotoUnused}[random.IntN(2)]},
			}
			var err error
			brief, err = Correct(brief, want)
			require.NoError(t, err)
			got := (&page{Site: Site(brief, nil), trade: trades()[0]}).details(brief.Draft.Pictures)
			items := func(d *spec.Details) (all []spec.ListItem) {
				for _, list := range d.Lists {
					all = append(all, list.Items...)
				}
				d.Lists = nil
				return all
			}
			require.Equal(t, items(&want), items(&got))
			require.Equal(t, want, got)
		}
	}
}

func TestANameReplacesItsStandInEverywhere(t *testing.T) {
	brief := drafted(t, spec.Brief{Request: "make a site for my cafe with our story"}, "IMG_1.jpg")
	details := Details(brief)
	assert.Empty(t, details.Name)
	details.Name = "  Nook\n"
	brief, err := Correct(brief, details)
	require.NoError(t, err)
	assert.Equal(t, "Nook", brief.Plan.Name)
	assert.NotContains(t, encode(t, brief), spec.Unnamed)
}

func TestBadDetailsAreRefusedByTheirCause(t *testing.T) {
	brief := drafted(t, cafe, "a.jpg", "b.jpg")
	for says, spoil := range map[string]func(*spec.Details){
		"not an email address":        func(d *spec.Details) { d.Email = "jo at home" },
		"need their days":             func(d *spec.Details) { d.Hours = []spec.Hours{{Times: "9-5"}} },
		"item 2 of Menu needs a name": func(d *spec.Details) { d.Lists[0].Items[1].Title = " " },
		"no attached picture":         func(d *spec.Details) { d.Photos[0].Upload = "other.jpg" },
		"only one can be at the top":  func(d *spec.Details) { d.Photos[1].Place = spec.PhotoTop },
		"control character":           func(d *spec.Details) { d.Name = "a\x00b" },
	} {
		details := Details(brief)
		spoil(&details)
		_, err := Correct(brief, details)
		assert.ErrorContains(t, err, says)
	}
}

func TestARevisionKeepsCorrectionsAndTheChosenLook(t *testing.T) {
	brief := drafted(t, cafe)
	details := Details(brief)
	details.Lists[0].Items[0].Value = "$9"
	brief, err := Correct(brief, details)
	require.NoError(t, err)
	brief.Design.DesignSpec.Style = "poster"

	brief, err = Draft(brief, Message{Text: "Use teal instead, and call it Perch", Pictures: []string{"door.jpg"}, Attached: true})
	require.NoError(t, err)
	design, err := Design(brief)
	require.NoError(t, err)
	brief.Design = &design
	site := Site(brief, nil)
	assert.Equal(t, []string{"#008080", "poster", "Perch", "Latte=$9", "door.jpg"},
		[]string{site.Palette.Primary, site.Theme, site.Name, given(site)[0], site.Sections[0].Image.Upload})

	_, err = Draft(brief, Message{Text: "make it pop"})
	require.ErrorContains(t, err, "“make it pop”")
}

func TestABriefWithNoDraftIsBuiltAsItWasApproved(t *testing.T) {
	brief := drafted(t, spec.Brief{Request: "A site for a cafe. We sell tea (£2) and buns (£3)."})
	brief.Draft, brief.Notes, brief.Plan.Name = nil, []string{"call it Perch", "use teal", "add a mocha for £4 to the menu"}, "Perch"
	brief.Design.DesignSpec.Palette.Primary, brief.Design.InformationArchitecture.Sections = "#008080", nil
	for _, name := range []string{"Hero", "Menu", "About Perch", "Gallery", "Opening hours", "Location", "Sponsors", "Contact"} {
		brief.Design.InformationArchitecture.Sections = append(brief.Design.InformationArchitecture.Sections, spec.PlannedSection{Name: name})
	}
	site := Site(brief, nil)
	require.NoError(t, site.Validate())
	assert.Equal(t, "menu about gallery hours location sponsors contact", ids(site))
	assert.Equal(t, []string{"Perch", "#008080", "Tea=£2", "Buns=£3", "Mocha=£4"},
		append([]string{site.Name, site.Palette.Primary}, given(site)...))
}

func TestADocumentsTitleIsANameOnlyIfItHoldsOne(t *testing.T) {
	for title, name := range map[string]string{
		"Wine list": "", "Our Summer Menu 2027": "", "Nook | Drinks": "Nook", "Nook Café Menu": "Nook Café",
	} {
		got, _ := titleOf(spec.Material{Text: "# " + title})
		assert.Equal(t, name, got, title)
	}
}
