package offline

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/eveable/eveable/internal/colour"
	"github.com/eveable/eveable/internal/spec"
)

var everydayCafe = spec.Brief{Request: "A site for Nook, a cafe at 4 Mill Lane, Ludlow. Open Monday to Saturday 8am-4pm. " +
	"Call 01632 960111. Include a menu (latte £3.20, iced latte £3.60, tea £2, carrot cake £3.80) and a gallery."}

// factsOf is what a page presents as true.
func factsOf(site spec.Site) (facts []string) {
	if site.Name != spec.Unnamed {
		facts = append(facts, "name "+site.Name)
	}
	for name, fact := range map[string]*spec.Fact{"address ": site.Address, "phone ": site.Phone, "email ": site.Email} {
		if fact != nil && !fact.Placeholder {
			facts = append(facts, name+fact.Text)
		}
	}
	for _, link := range site.Footer.Links {
		facts = append(facts, "link "+link.Href)
	}
	for _, section := range site.Sections {
		for _, item := range ownItems(section) {
			facts = append(facts, map[bool]string{true: "hours ", false: "item "}[section.Kind == spec.SectionHours]+item.Title+"="+item.Value)
		}
	}
	return facts
}

// changesIn compares facts, the look, the order, and the wording of the sections that both pages have.
func changesIn(before, after spec.Site) (changes []string) {
	describe := func(site, other spec.Site) []string {
		lines := append(factsOf(site), "order "+ids(site), "main "+family(colour.Hex(site.Palette.Primary)), "theme "+site.Theme,
			"footer "+strings.ReplaceAll(site.Footer.Note, site.Name, "NAME"))
		if colour.Hex(site.Palette.Background).Dark() {
			lines = append(lines, "dark")
		}
		for _, s := range site.Sections {
			if (&page{Site: other}).index(s.ID) >= 0 {
				lines = append(lines, "heading "+s.ID+" "+s.Heading, "text "+s.ID+" "+strings.ReplaceAll(s.Text, site.Name, "NAME"))
			}
		}
		return lines
	}
	for sign, lists := range map[string][2][]string{
		"+": {describe(after, before), describe(before, after)}, "-": {describe(before, after), describe(after, before)},
	} {
		for _, line := range lists[0] {
			if !slices.Contains(lists[1], line) {
				changes = append(changes, sign+line)
			}
		}
	}
	return changes
}

func TestEverydayMessagesAreRightOrAskedAbout(t *testing.T) {
	var corpus struct {
		Requests, Edits []struct {
			Say, At string
			Is      []string
			Asks    bool
		}
	}
	text, err := os.ReadFile("testdata/everyday.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &corpus))
	for _, request := range corpus.Requests {
		draft := drafted(t, spec.Brief{Request: request.Say}).Draft
		facts := factsOf(draft.Site)
		if request.Asks {
			assert.Subset(t, request.Is, facts, request.Say)
			assert.NotEmpty(t, draft.Unread, request.Say)
		} else {
			assert.ElementsMatch(t, request.Is, facts, request.Say)
		}
	}
	site := Site(everydayCafe, nil)
	for _, edit := range corpus.Edits {
		message := Message{Text: edit.Say}
		if edit.At != "" {
			message.Context = "Place in the site: " + edit.At
		}
		after, _, err := Change(everydayCafe, site, message)
		if edit.Asks || edit.Is == nil {
			assert.Error(t, err, edit.Say)
			edit.Is = nil
		}
		assert.ElementsMatch(t, edit.Is, changesIn(site, after), edit.Say)
	}
}
