package offline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

var cafe = spec.Brief{Request: "A site for Nook, a cafe. Include a menu (latte $4, tea $3), a gallery, opening hours and a contact form."}

func edited(t *testing.T, requests ...string) spec.Site {
	t.Helper()
	site := Site(cafe, nil)
	for _, request := range requests {
		before := encode(t, site)
		next, summary, err := Change(cafe, site, Message{Text: request})
		require.NoError(t, err, request)
		require.NoError(t, next.Validate())
		assert.NotEmpty(t, summary)
		assert.Equal(t, before, encode(t, site), "the caller's site is left alone")
		site = next
	}
	return site
}

func TestEditsToStructure(t *testing.T) {
	for request, want := range map[string]string{
		"remove the gallery and add an FAQ after the menu": "menu faq hours contact",
		"Please get rid of the hours and the gallery.":     "menu contact",
		"Could you add a section about workshops?":         "menu workshops gallery hours contact",
		"remove the gallery from the page":                 "menu hours contact",
		"add testimonials":                                 "menu gallery testimonials hours contact",
		"move opening hours to the top":                    "hours menu gallery contact",
		"put the menu below the gallery":                   "gallery menu hours contact",
		"I don't want the contact form":                    "menu gallery hours",
	} {
		assert.Equal(t, want, ids(edited(t, request)), request)
	}
}

func TestEditsToContent(t *testing.T) {
	assert.Equal(t, []string{"Latte=$4.50", "Mocha=$5", "Mon-Fri=9am-5pm", "Saturday=Closed"}, given(edited(t,
		"change the price of the latte to $4.50", "add a mocha for $5 to the menu", "remove tea",
		"We're open Mon-Fri 9am-5pm, Sat 10am-2pm", "closed Saturday")))

	site := edited(t, `rename it to "Fern $1 Club"`, `change the headline to "Tea, <b>then</b> more."`,
		`replace "latte" with "Flat white"`, "our phone number is 020 7946 0000", `make the button say "Say hi"`, `rename the menu to "Drinks"`)
	assert.Equal(t, "Fern $1 Club", site.Name)
	assert.NotContains(t, encode(t, site), "Nook")
	assert.Equal(t, "Tea, <b>then</b> more.", site.Sections[0].Heading)
	assert.Equal(t, "Flat white=$4", given(site)[0])
	assert.Equal(t, &spec.Fact{Text: "020 7946 0000"}, site.Phone)
	assert.Equal(t, "Say hi", site.Action.Label)
	assert.Equal(t, "Drinks", site.Sections[1].Heading)
}

func TestNoDayIsBothOpenAndClosed(t *testing.T) {
	for want, requests := range map[string][]string{
		"Monday to Friday=9-5|Saturday=Closed":     {"open Monday to Saturday 9-5", "closed Saturday"},
		"Monday to Friday=Open|Saturday=Closed":    {"open Monday to Saturday", "closed Saturday"},
		"Monday to Saturday=8am-4pm|Sunday=Closed": {"open 7 days 8am-4pm", "closed Sunday"},
		"Saturday=Closed|Sunday=10-2":              {"closed at weekends", "open Sunday 10-2"},
		"Holidays=9-1|Everyday=9-5": {
			"open Monday 9-1", `replace "Monday" with "Holidays"`, "open Sunday 9-1", "open everyday 9-5",
		},
	} {
		assert.Equal(t, want, strings.Join(given(edited(t, requests...))[2:], "|"), requests)
	}
}

func TestRenamingLeavesTheAddress(t *testing.T) {
	assert.Equal(t, "14 Nook Lane", edited(t, "our address is 14 Nook Lane", "rename it to Perch").Address.Text)
}

func TestTheMenuIsAPagesOnlyListOfPrices(t *testing.T) {
	for _, business := range []string{"cafe", "bakery", "barber", "falconry centre"} {
		brief := spec.Brief{Request: "A site for Nook, a " + business + ". A latte is £2.80 and tea is £2. Open daily 9-5."}
		site, _, err := Change(brief, Site(brief, nil), Message{Text: "add an FAQ after the menu. add a mocha for £3 to the menu"})
		require.NoError(t, err, business)
		require.Len(t, site.Sections, 4, business)
		assert.Equal(t, []string{"Latte=£2.80", "Tea=£2", "Mocha=£3", "Daily=9-5"}, given(site), business)
		assert.Equal(t, spec.SectionFAQ, site.Sections[2].Kind, business)
	}
	assert.Equal(t, []string{"Mocha=$5"}, given(edited(t, "remove the menu", "add a mocha for $5 to the menu")))
}

func TestASelectedElementIsTheOneThatChanges(t *testing.T) {
	site := edited(t, "add directions")
	for _, context := range []string{
		"Selected h2 \"How to find us\"\nPage: \"/\"", "Selected h2 \"HOW TO FIND US\"", "Place in the site: /sections/location/heading",
	} {
		after, _, err := Change(cafe, site, Message{Text: `Change the heading to "Come and see us"`, Context: context})
		require.NoError(t, err, context)
		assert.ElementsMatch(t, []string{"-heading location How to find us", "+heading location Come and see us"}, changesIn(site, after))
	}
	for _, context := range []string{"", "Selected img", `Selected h2 "Gone"`, "Place in the site: /sections/menu/items/0/value"} {
		_, _, err := Change(cafe, site, Message{Text: `Change the heading to "Come and see us"`, Context: context})
		assert.ErrorAs(t, err, new(*UnsureError), context)
	}
}

func TestAPhotoGoesWhereItIsTold(t *testing.T) {
	add := func(site spec.Site, words string, pictures ...string) (spec.Site, error) {
		site, _, err := Change(cafe, site, Message{Text: words, Pictures: pictures, Attached: true})
		return site, err
	}
	for _, site := range []spec.Site{edited(t), edited(t, "remove the gallery"), edited(t, `rename the gallery to "Snaps"`)} {
		site, err := add(site, "Add this photo to the gallery", "door.jpg")
		require.NoError(t, err)
		site, err = add(site, "put these in the gallery please", "bar.jpg", "IMG_7.jpg")
		require.NoError(t, err)
		assert.Equal(t, "menu gallery hours contact", ids(site))
		assert.Equal(t, []string{"door.jpg", "bar.jpg", "IMG_7.jpg"}, site.UploadNames())
		assert.Equal(t, site.Sections[2].Items, ownItems(site.Sections[2]), "no sample is left")
	}
	site, err := add(edited(t), "use this as the logo", "mark.png")
	require.NoError(t, err)
	assert.Equal(t, "mark.png", site.Logo)

	_, err = add(site, "Add this photo to the gallery")
	require.ErrorContains(t, err, "No picture came")
	_, err = add(site, "make it dark", "door.jpg")
	require.ErrorContains(t, err, "Where should door.jpg go?")
}

func TestEditsToTheLook(t *testing.T) {
	assert.True(t, colour.Hex(edited(t, "make it dark").Palette.Background).Dark())
	assert.False(t, colour.Hex(edited(t, "dark mode please", "too dark").Palette.Background).Dark())
	assert.False(t, colour.Hex(edited(t, "make it dark", "don't make it dark").Palette.Background).Dark())
	assert.Equal(t, "#000080", edited(t, "Use navy and gold instead of brown").Palette.Primary)
	assert.Equal(t, "#dc143c", edited(t, "Use Crimson and make it dark").Palette.Primary)
	assert.Equal(t, "#4682b4", edited(t, "steel blue buttons").Palette.Primary)
	assert.Equal(t, "#008080", edited(t, "a teal background").Palette.Background)
	assert.Equal(t, "#ffffff", edited(t, "change the background to white").Palette.Background)
	assert.Equal(t, "poster", edited(t, "try the poster theme").Theme)
	assert.Equal(t, "playful", edited(t, "more playful").Theme)
}

func TestAnUnsureEditChangesNothingAndNamesItsPlace(t *testing.T) {
	site := edited(t, "add an iced latte for $5")
	for request, place := range map[string]string{
		"make it dark and make the logo bigger":     "/logo",
		"change the brown to green":                 "/theme",
		"a darker brown":                            "/theme",
		"make the font bigger and blue":             "/theme",
		"change the headline to something catchier": "/sections/top/heading",
		"add more items to the menu":                "/sections/menu",
		"add a menu":                                "/sections/menu",
		"add a mocha for $5 to the team":            "/sections",
		"add an FAQ after the pricing":              "/sections",
		"the tea is too dear":                       "/sections/menu/items/1/title",
		"we shut early on Fridays":                  "/sections/hours",
		`replace "$4" with "$5" and "x"`:            "/sections/menu/items/0/value",
		`replace "Espresso" with "Ristretto"`:       "",
		"remove the gallery from the navigation":    "/sections/gallery",
		"don't use 020 7946 0000":                   "",
		"":                                          "",
	} {
		after, _, err := Change(cafe, site, Message{Text: request})
		var unsure *UnsureError
		require.ErrorAs(t, err, &unsure, request)
		assert.Equal(t, place, unsure.Place, request)
		assert.Equal(t, site, after)
	}
	_, _, err := Change(cafe, site, Message{Text: "add a login"})
	require.ErrorContains(t, err, "“login”")
}
