package offline

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

const plantShop = "Build a polished one-page website for a boutique plant shop called Moss & Circuit. Include a strong hero, " +
	"featured plant cards, care tips, opening hours, a small gallery with realistic plant imagery, and a contact form. " +
	"Make it responsive, modern, warm but not beige-heavy, and ready to preview and deploy."

func drafted(t *testing.T, brief spec.Brief, pictures ...string) spec.Brief {
	t.Helper()
	brief, err := Draft(brief, Message{Pictures: pictures})
	require.NoError(t, err, brief.Request)
	design, err := Design(brief)
	require.NoError(t, err)
	brief.Design = &design
	return brief
}

func siteFor(t *testing.T, request string) spec.Site {
	t.Helper()
	return Site(drafted(t, spec.Brief{Request: request}), nil)
}

func ids(site spec.Site) string {
	var list []string
	for _, section := range site.Sections[1:] {
		list = append(list, section.ID)
	}
	return strings.Join(list, " ")
}

// given lists the items that the page presents as true, as "title=value".
func given(site spec.Site) (list []string) {
	for _, section := range site.Sections {
		for _, item := range section.Items {
			if !item.Placeholder && (!section.Placeholder || section.Kind == spec.SectionHero) {
				list = append(list, strings.TrimSuffix(item.Title+"="+item.Value, "="))
			}
		}
	}
	return list
}

func encode(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}

func TestTheBriefShapesThePageAndIsNotPrintedOnIt(t *testing.T) {
	site := siteFor(t, plantShop)
	assert.Equal(t, "featured-plants care-tips hours gallery contact", ids(site))
	assert.Equal(t, spec.Motif("botanical"), site.Motif)
	assert.NotEqual(t, "beige", family(colour.Hex(site.Palette.Background)))
	assert.NotEqual(t, "beige", family(colour.Hex(site.Palette.Muted)))
	assert.NotRegexp(t, `(?i)polished|responsive|beige|deploy`, encode(t, site))
	assert.Contains(t, site.Placeholders(), "Opening hours: Monday to Friday, Saturday, Sunday")

	design, err := Design(spec.Brief{Request: plantShop})
	require.NoError(t, err)
	assert.Equal(t, site.Palette, design.DesignSpec.Palette)
	assert.Len(t, design.InformationArchitecture.Sections, len(site.Sections))
	assert.Contains(t, design.Summary, "No model is in use")
	plain := spec.Brief{Request: "A site for a plant shop called Moss & Circuit, with care tips and a contact form"}
	assert.Empty(t, drafted(t, plain).Draft.Unread)
}

func TestNameTradeAndPlace(t *testing.T) {
	for request, want := range map[string][3]string{
		"I run a small bakery in Leeds, Crumb & Co. We sell bread and buns.": {"", "Bakery", "Bakery in Leeds"},
		"make me a site for my barbershop called sharp edges in brooklyn":    {"Sharp Edges", "Barbershop", "Barbershop"},
		"Hartley & Webb is a law firm in Manchester.":                        {"Hartley & Webb", "Law firm", "Law firm in Manchester"},
		"I'm Maya Chen, a wedding photographer based in Lisbon.":             {"Maya Chen", "Photographer", "Wedding photographer in Lisbon"},
		"Wedding website for Anna and Tom":                                   {"Anna and Tom", "Wedding", "Wedding"},
		"The Paper Moon — cocktail bar, Glasgow.":                            {"The Paper Moon", "Bar", "Cocktail bar"},
		"One-pager announcing PixelConf 2027, a design conference in Dublin": {"PixelConf 2027", "Conference", "Design conference in Dublin"},
		"personal site for me, Tomás Herrera. i'm a software engineer.":      {"Tomás Herrera", "Developer", "Software engineer"},
		"I'm a therapist (Dr. Priya Nair) and want a calm site.":             {"Dr. Priya Nair", "Therapy practice", "Therapist"},
		"A page for Casa Verde, a guesthouse near Oaxaca":                    {"Casa Verde", "Guest house", "Guesthouse near Oaxaca"},
		"Site for St. Mary's Veterinary Clinic":                              {"St. Mary's Veterinary Clinic", "Veterinary practice", ""},
		`a page for my taco truck "{El} <Fuego>"`:                            {"{El} <Fuego>", "Street food", "Taco truck"},
		"A landing page for Molar, an app for dentists":                      {"Molar", "Software", "App"},
		"A website for a small Thai restaurant":                              {"", "Restaurant", "Thai restaurant"},
		"a website for a falconry centre with a gallery and a cafe menu":     {"", "", "Falconry centre"},
		"\uFEFFName: Kiln\r\nType: pottery studio\r\nCity: Hull\r\n":         {"Kiln", "Ceramics studio", "Pottery studio"},
	} {
		r := identify(spec.Brief{Request: request})
		assert.Equal(t, want, [3]string{r.facts.Name, r.trade.Label, r.summary()}, request)
	}
}

func TestAPageHasTheSectionsThatWereAskedForAndNoOthers(t *testing.T) {
	for list, want := range map[string]string{
		"": "",
		"Include reviews, a sponsors section, FAQs and where to find us.":                   "testimonials sponsors faq location",
		"Sections: contact, team, hours, about":                                             "contact team hours about",
		"Sections:\n1. Our story\n2. Drinks list\n3. A way to book":                         "about drinks contact",
		"Visitors should be able to see prices, the team, and a map. No contact form.":      "prices team location",
		"Only an about section and opening hours.":                                          "about hours",
		"Include a gallery, a dark theme, smooth animations, a team section, and a footer.": "gallery team",
		"I want a menu with prices but no gallery or reviews.":                              "menu",
		"Free quotes, fully insured. Appointments only.":                                    "",
		"We have a great team. Our history is long.":                                        "",
		"Call 0113 496 0000. Open daily 9-5. Latte £3.":                                     "menu hours contact",
		"Call 0113 496 0000. I don't want a contact form.":                                  "",
	} {
		assert.Equal(t, want, ids(siteFor(t, "A site for Nook, a cafe. "+list)), list)
	}
}

func TestAPortfolioIsAPage(t *testing.T) {
	site := siteFor(t, "A minimal portfolio for a product designer, with selected work, a short bio and a contact form.")
	assert.Equal(t, []string{"Product designer", "selected-work about contact"}, []string{site.Sections[0].Eyebrow, ids(site)})
}

func TestWhatHadNoEffectIsListed(t *testing.T) {
	for _, words := range []string{
		"Include smooth animations", "We bake everything on site", "Open daily 9-5 except Wednesday", "Lessons are $40 for half an hour",
		"Make the text darker", `Put "Yum" somewhere`, "Our vans are blue", "Call 0113 496 0000 or 0113 496 0001",
	} {
		assert.Equal(t, []string{words}, drafted(t, spec.Brief{Request: "A site for Nook, a cafe. " + words + "."}).Draft.Unread)
	}
}

func TestAnAddressIsTakenWholeOrNotAtAll(t *testing.T) {
	for words, want := range map[string]string{
		"We're at Unit 4, The Old Dairy, Market Square":         "Unit 4, The Old Dairy, Market Square",
		"Find us at Mill Farm, Oakley, and say hello":           "Mill Farm, Oakley",
		"We are at The Old Forge, 2 High St, Ely CB7 4JU. Bye.": "The Old Forge, 2 High St, Ely CB7 4JU",
		"Our address is 12 high street, leeds":                  "12 high street, leeds",
		"We used to be at 12 High Street":                       "",
		"We're at capacity, Monday especially":                  "",
		"Our address is being changed":                          "",
	} {
		brief := drafted(t, spec.Brief{Request: "A site for Nook, a cafe. " + words})
		assert.Equal(t, want, Details(brief).Address, words)
		assert.Empty(t, brief.Draft.Site.Placeholders(), words)
	}
}

func TestFactsAreKeptExactly(t *testing.T) {
	for facts, want := range map[string][]string{
		"We sell sourdough (£4.50), buns at £3 and rye loaves for £5.":            {"Sourdough=£4.50", "Buns=£3", "Rye loaves=£5"},
		"Include a menu with soup $12, fish and chips $15 and tart $7, and a map": {"Soup=$12", "Fish and chips=$15", "Tart=$7"},
		"Services:\n- Check-ups - $80\n- Whitening: from $250\n- Kids <12 free":   {"Check-ups=$80", "Whitening=from $250", "Kids <12 free"},
		"Pricing: Solo $12/month, Team $1,200 per year":                           {"Solo=$12/month", "Team=$1,200 per year"},
		"Open Monday to Saturday 9-5. Closed Saturday.":                           {"Monday to Friday=9-5", "Saturday=Closed"},
		"Closed Mondays. Open daily 9-5.":                                         {"Mondays=Closed", "Tuesday to Sunday=9-5"},
		"Open Tue-Sat 7am-3pm, closed Sundays and Mondays.":                       {"Tue-Sat=7am-3pm", "Sundays and Mondays=Closed"},
		"Hours: 8:00-17:00 Monday to Friday, 9:00-12:00 Saturday":                 {"Monday to Friday=8:00-17:00", "Saturday=9:00-12:00"},
		"Here it is:\nHOT\nEspresso 2.20\nLatte ..... 3.10\n\nCOLD\nJuice 2.00\n\nMon-Fri 9.00-17.00": {
			"Espresso=2.20", "Latte=3.10", "Juice=2.00", "Mon-Fri=9.00-17.00",
		},
		"We are not open on Mondays 9-5. My budget is $500.":         nil,
		"Include prices, hours, reviews, the team and some numbers.": nil,
	} {
		assert.Equal(t, want, given(siteFor(t, "A site for Nook, a cafe. "+facts)), facts)
	}

	site := siteFor(t, "A site for Nook, a cafe at 240 Oak Ave, Springfield, IL 62704. Call (217) 555-0199 or email hi@nook.example. "+
		"Instagram @nook. The headline should say \"Tea & `code`. No login <3\". Mention that we bake everything on site.")
	assert.Equal(t, &spec.Fact{Text: "240 Oak Ave, Springfield, IL 62704"}, site.Address)
	assert.Equal(t, &spec.Fact{Text: "(217) 555-0199"}, site.Phone)
	assert.Equal(t, &spec.Fact{Text: "hi@nook.example"}, site.Email)
	assert.Equal(t, "https://www.instagram.com/nook", site.Footer.Links[0].Href)
	assert.Equal(t, "Tea & `code`. No login <3", site.Sections[0].Heading)
	assert.Contains(t, encode(t, site), "We bake everything on site.")
	assert.NotContains(t, encode(t, siteFor(t, "A site for Nook, a cafe. Our budget is $500.")), "$500")
}

func TestColourWishes(t *testing.T) {
	for wish, want := range map[string]string{ // the families of the main colour and the page
		"":                                   "brown beige",
		"We serve green tea and dark roast.": "brown beige",
		"Our beans come from Peru.":          "brown beige",
		"Use tomato.":                        "red white",
		"Use navy and gold.":                 "blue white",
		"Black and gold.":                    "yellow black",
		"Black and white.":                   "black white",
		"Dark theme with purple accents.":    "purple black",
		"Use blue, no green.":                "blue white",
		"Not beige.":                         "brown white",
		"Do not use pink.":                   "brown beige",
		"Don't make it dark, go with teal.":  "teal white",
		"Not too dark please.":               "brown beige",
		"Colours: #0a6b4f on white":          "green white",
	} {
		palette := siteFor(t, "A site for Black Cat, a cafe in Orange County. "+wish).Palette
		assert.Equal(t, want, family(colour.Hex(palette.Primary))+" "+family(colour.Hex(palette.Background)), wish)
	}
}

func TestWhatNeedsAModel(t *testing.T) {
	for request, reason := range map[string]string{
		"Build a kanban board with accounts":                          "build apps",
		"make me a todo app":                                          "build apps",
		"A site for my gym with a member login":                       "“login”",
		"A site for Blue Door Books with online checkout":             "“checkout”",
		"A site for my gym. Keep the members in a database.":          "database”",
		"A site for my gym with a gallery, hours, a map and database": "database”",
		"A five-page website for a dentist":                           "“five-page”",
		"A website in German for a dentist":                           "“in German”",
		"Erstelle eine Webseite für meine Zahnarztpraxis":             "other than English",
		"京都の喫茶店のサイトを作ってください":                                          "other than English",
		"asdf qwerty":              "find a site",
		"A shift rota for my cafe": "find a site",
		"Online booking for a barber shop called Short Back":             "find a site",
		"Hello! Build me a patient register, for Pearl, a dental clinic": "find a site",
		"I run a florist. I need a way to track my orders.":              "find a site",
		"A gym membership register. Members can be added and removed.":   "find a site",
		"A site for my gym where the owner signs in to see messages":     "“signs in”",
		"A site for a cafe " + strings.Repeat("very ", 5_000):            "20,000 bytes",
	} {
		_, err := Plan(request)
		var limit *NeedsModelError
		require.ErrorAs(t, err, &limit, request)
		assert.Contains(t, limit.Reason, reason)
		assert.NotRegexp(t, `[A-Z]+_[A-Z]+`, err.Error(), "no setting is named")
	}
	for _, request := range []string{
		"A landing page for my todo app, Tick. Features: single sign-on, Stripe payments, a dashboard.",
		"A page for Keyring, a tool that handles login for developers",
		"A site for a bakery. No login or checkout needed.",
		"A landing page for Index, a one-day conference on database internals",
		"Board game cafe in Leeds called Meeple",
		"Interior design studio in Leeds called Nest",
		"Make-up artist in Leeds called Glow",
		"Something simple and modern for my bakery, Crumb",
		"Dog grooming for the Leeds area",
		"We are a charity for the homeless in Leeds",
		"A brochure for our law firm, Webb",
		"Nook is a cafe. Tables can be booked by phone. We like to keep things simple.",
		"A site for Glow, a shop that sells neon signs in Leeds",
		"A landing page for Quill, a notes app. Notes are saved as you type.",
		"A site for La Casa del Pan, a bakery with \"El mejor pan de la ciudad\" as the headline",
	} {
		siteFor(t, request)
	}
}

func TestUploadsAreShown(t *testing.T) {
	site := Site(spec.Brief{Request: "A site for Webb, a law firm"}, []spec.Upload{
		{Name: "notes.pdf", MediaType: "application/pdf"}, {Name: "Logo.png", MediaType: "image/png"},
		{Name: "IMG_1.jpg", MediaType: "image/jpeg"}, {Name: "front-door.jpg", MediaType: "image/jpeg"},
	})
	require.NoError(t, site.Validate())
	assert.Equal(t, "Logo.png", site.Logo)
	assert.Equal(t, "IMG_1.jpg", site.Sections[0].Image.Upload)
	assert.Contains(t, given(site), "Front door")
}

func TestEveryTradeFillsEverySection(t *testing.T) {
	for _, business := range trades() {
		_, ok := starter.ThemeNamed(business.Theme)
		require.True(t, ok, business.Label)
		assert.NotRegexp(t, `\d`, business.Headline+business.Intro, "a number would be a claim")
		for _, word := range business.Words {
			assert.Same(t, business, tradeNamed(word), word)
		}
		p := &page{(&reading{page: page{trade: business}}).draft(spec.Brief{}, nil).Site, business}
		for _, known := range topics() {
			if known.Kind != "" {
				p.add(known, "", len(p.Sections))
			}
		}
		require.NoError(t, p.Validate(), business.Label)
	}
}

// Fragments of requests in any order give a valid site or a refusal, and never leak a mask.
func TestAnyJumbleIsPlannedOrRefused(t *testing.T) {
	pieces := slices.Concat(strings.Fields(`a site for my cafe wedding called Ana's The and with include add remove rename move to no
		not menu: hours gallery section FAQ team pricing headline say open Mon-Fri 9-5 3pm $4 , . ; : ( ) " ' - <b> é 喫 dark blue #abc we
		sell mention in at 12 Oak St. a@b.co www.x.io @x 020-7946-0000 is it "" "q"`), []string{"\n", "\n- ", "\x00", "\xff", "\U000F0000"})
	random := rand.New(rand.NewPCG(7, 11))
	jumble := func(most int) string {
		parts := make([]string, random.IntN(most))
		for i := range parts {
			parts[i] = pieces[random.IntN(len(pieces))]
		}
		return strings.Join(parts, " ")
	}
	for range 300 {
		brief, err := Draft(spec.Brief{Request: jumble(8) + " site " + jumble(30)}, Message{})
		if err != nil {
			require.NotContains(t, err.Error(), "make a page of that", "%q", brief.Request)
			continue
		}
		site, note := Site(brief, nil), []string{"", "add ", "remove ", "change the "}[random.IntN(4)]+jumble(6)
		site, _, _ = Change(brief, site, Message{Text: note})
		require.NoError(t, site.Validate(), "%q %q", brief.Request, note)
		shown := encode(t, []any{site, brief.Draft.Unread})
		require.False(t, strings.ContainsFunc(shown, func(r rune) bool { return r >= quoteBlock }), "%q %q", brief.Request, note)
	}
}

func BenchmarkPlan(b *testing.B) {
	for name, request := range map[string]string{
		"usual":   plantShop,
		"longest": "A site for a cafe. Include " + strings.Repeat("tea and ", (MaxRequestBytes-100)/len("tea and ")) + "a map, hours",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Plan(request)
			}
		})
	}
}

// family is the everyday name of a colour's kind.
func family(c colour.RGB) string {
	red, green, blue := c.Bytes()
	r, g, b := float64(red)/255, float64(green)/255, float64(blue)/255
	high, low := max(r, g, b), min(r, g, b)
	lightness, chroma := (high+low)/2, high-low
	hue := math.Mod(math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi+360, 360)
	switch {
	case lightness > 0.84 && chroma > 0.02 && hue >= 15 && hue < 65:
		return "beige"
	case chroma < 0.08 && lightness > 0.9:
		return "white"
	case chroma < 0.08 && lightness < 0.17:
		return "black"
	case chroma < 0.08:
		return "grey"
	case hue >= 15 && hue < 45 && high < 0.6:
		return "brown"
	case hue >= 310 && lightness > 0.42 && hue < 355, hue < 15 && lightness > 0.72:
		return "pink"
	}
	for _, band := range []struct {
		below float64
		name  string
	}{{12, "red"}, {38, "orange"}, {64, "yellow"}, {168, "green"}, {192, "teal"}, {250, "blue"}, {335, "purple"}} {
		if hue < band.below {
			return band.name
		}
	}
	return "red"
}
