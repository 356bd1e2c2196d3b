package offline

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

// spot is one text that a visitor can read.
type spot struct {
	// path is the on-page editor's name for it.
	path string
	text *string
	// mark is the placeholder's flag that goes when this text is replaced, if there is one.
	mark *bool
	// echo says that it usually repeats another text, as a link repeats a heading.
	echo bool
}

func (p *page) spots() []spot {
	spots := []spot{
		{path: "/name", text: &p.Name}, {path: "/footer/note", text: &p.Footer.Note}, {"/footer/tagline", &p.Footer.Tagline, nil, true},
		{"/title", &p.Title, nil, true}, {"/description", &p.Description, nil, true},
	}
	for i, fact := range []*spec.Fact{p.Address, p.Phone, p.Email} {
		if fact != nil {
			spots = append(spots, spot{[]string{"/address", "/phone", "/email"}[i], &fact.Text, &fact.Placeholder, false})
		}
	}
	if p.Action != nil {
		spots = append(spots, spot{"/action/label", &p.Action.Label, nil, true})
	}
	for i := range p.Sections {
		s := &p.Sections[i]
		at, text := "/sections/"+s.ID, spot{text: &s.Text}
		text.path = at + "/text"
		if len(s.Items) == 0 && i > 0 {
			text.mark = &s.Placeholder
		}
		spots = append(spots, spot{path: at + "/heading", text: &s.Heading}, text, spot{at + "/eyebrow", &s.Eyebrow, nil, i > 0},
			spot{at + "/navLabel", &s.NavLabel, nil, true})
		for j := range s.Actions {
			spots = append(spots, spot{fmt.Sprintf("%s/actions/%d/label", at, j), &s.Actions[j].Label, nil, true})
		}
		for j := range s.Items {
			item, at := &s.Items[j], fmt.Sprintf("%s/items/%d", at, j)
			text, value := spot{path: at + "/text", text: &item.Text}, spot{path: at + "/value", text: &item.Value}
			// Any other sample is made up in more than one field.
			switch s.Kind {
			case spec.SectionFAQ:
				text.mark = &item.Placeholder
			case spec.SectionHours:
				value.mark = &item.Placeholder
			}
			spots = append(spots, spot{path: at + "/title", text: &item.Title}, text, value, spot{path: at + "/detail", text: &item.Detail},
				spot{at + "/group", &item.Group, nil, j > 0 && s.Items[j-1].Group == item.Group})
			for k := range item.Points {
				spots = append(spots, spot{path: fmt.Sprintf("%s/points/%d", at, k), text: &item.Points[k]})
			}
		}
	}
	return spots
}

func (p *page) spotsWhere(match func(spot) bool) []spot {
	return slices.DeleteFunc(p.spots(), func(s spot) bool { return !match(s) })
}

func (s spot) set(text string) {
	*s.text = text
	if s.mark != nil {
		*s.mark = false
	}
}

var (
	selectedPlace = regexp.MustCompile(`(?m)^Place in the site: (/(?:address|phone|email)|/\S*)`)
	selectedText  = regexp.MustCompile(`(?m)^Selected \S+(?: (".*"))?$`)
)

// locate finds the element that a message's context says was selected. The path is empty if it cannot tell which that is.
func (p *page) locate(context string) (path string, selected bool) {
	if groups := selectedPlace.FindStringSubmatch(context); groups != nil {
		return groups[1], true
	}
	groups := selectedText.FindStringSubmatch(context)
	var text string
	if groups == nil || json.Unmarshal([]byte(groups[1]), &text) != nil || text == "" {
		return "", groups != nil
	}
	// A theme may show a heading in capitals.
	found := p.spotsWhere(func(s spot) bool {
		return strings.EqualFold(*s.text, text) && s.echo == strings.HasPrefix(groups[0], "Selected a ")
	})
	if len(found) == 1 {
		path = found[0].path
	}
	return path, true
}

func (p *page) rename(name string) {
	if old := p.Name; old != name {
		p.Rename(old, name)
		// An earlier release marked the top of a page that had a working title.
		p.Name, p.Sections[0].Placeholder = name, p.Sections[0].Placeholder && !strings.HasPrefix(old, "Your ")
	}
}

// setHeading takes along the links that repeat the heading.
func (p *page) setHeading(at int, text string) {
	section := &p.Sections[at]
	if len([]rune(text)) <= maxNavRunes {
		for _, link := range p.Links() {
			if link.Href == "#"+section.ID && link.Label == section.Heading && section.Kind != spec.SectionContact {
				link.Label = text
			}
		}
		if section.NavLabel == section.Heading {
			section.NavLabel = text
		}
	}
	section.Heading = text
}

// setRole sets the text that one of roleNames stands for, if the page has it.
func (p *page) setRole(role, text string) bool {
	hero := &p.Sections[0]
	switch role = strings.ToLower(role); {
	case role == "footer":
		p.Footer.Note = text
	case hero.Kind != spec.SectionHero:
		return false
	case role == "headline" || role == "main heading":
		hero.Heading = text
	case !strings.HasSuffix(role, "button"):
		hero.Text = text
	case len(hero.Actions) == 0:
		return false
	default:
		main := hero.Actions[0]
		for _, link := range p.Links() {
			if *link == main {
				link.Label = text
			}
		}
	}
	return true
}

var sectionWords = regexp.MustCompile(`(?i)^(?:(?:the|our|my|an?) )?(.+?)(?: section)?$`)

// find gives the one section that a phrase names, or -1.
func (p *page) find(phrase string) int {
	name := sectionWords.ReplaceAllString(phrase, "$1")
	t := topicCalled(name, p.trade)
	for _, matches := range []func(spec.Section) bool{
		func(s spec.Section) bool {
			return s.Kind != spec.SectionHero && slices.ContainsFunc([]string{s.Heading, s.NavLabel, s.Eyebrow}, func(own string) bool {
				return own != "" && slices.Equal(words(own), words(name))
			})
		},
		func(s spec.Section) bool { return t != nil && t.Key == keyMenu && listsPrices(s) },
		func(s spec.Section) bool { return t != nil && s.Kind == t.Kind && (s.ID == t.Key || t.Heading != "") },
	} {
		if at := slices.IndexFunc(p.Sections, matches); at >= 0 {
			if slices.ContainsFunc(p.Sections[at+1:], matches) {
				return -1
			}
			return at
		}
	}
	return -1
}

func listsPrices(s spec.Section) bool {
	return s.Kind == spec.SectionMenu || s.Kind == spec.SectionProducts || s.Kind == spec.SectionPricing
}

// titled gives the section and the number of each item that has this title. If within is a section, only its items count.
func (p *page) titled(title string, within int) (found [][2]int) {
	for i, section := range p.Sections {
		for j, item := range section.Items {
			if (within < 0 || within == i) && section.Kind != spec.SectionHours && title != "" && strings.EqualFold(item.Title, title) {
				found = append(found, [2]int{i, j})
			}
		}
	}
	return found
}

func (p *page) itemPath(at [2]int) string {
	return fmt.Sprintf("/sections/%s/items/%d", p.Sections[at[0]].ID, at[1])
}

var mentions = []struct {
	path  string
	words map[string]bool
}{
	{"/logo", wordSet("logo")}, {"/phone", wordSet("phone telephone")}, {"/email", wordSet("email")}, {"/address", wordSet("address")},
	{"/placeholders", wordSet("placeholder placeholders")}, {"/footer/tagline", wordSet("footer")},
	{"/theme", wordSet("colour colours color colors font fonts theme corners background dark darker light lighter")},
}

// likeliest is the place that a message seems to be about. It only decides where the editor opens.
func (p *page) likeliest(message string, quotes []string) string {
	tokens := words(message)
	has := func(text string) bool {
		return len(words(text)) > 0 && findKeyword(tokens, []string{strings.Join(words(text), " ")}).end > 0
	}
	for _, s := range p.spots() {
		if len(quotes) > 0 && !s.echo && wholeWords(strings.ToLower(quotes[0])).MatchString(strings.ToLower(*s.text)) ||
			strings.HasSuffix(s.path, "/title") && !s.echo && has(*s.text) {
			return s.path
		}
	}
	for _, mention := range mentions {
		if !allBut(message, mention.words) {
			return mention.path
		}
	}
	for _, word := range tokens {
		if at := p.find(word); at >= 0 {
			return "/sections/" + p.Sections[at].ID
		}
	}
	switch hours := p.first(spec.SectionHours); {
	case hours >= 0 && (daysOf(message) != 0 || has("open") || has("close")):
		return "/sections/" + p.Sections[hours].ID
	case has("headline"):
		return "/sections/" + p.Sections[0].ID + "/heading"
	case NamesColour(message):
		return "/theme"
	case has("section") || has("add") || has("move"):
		return "/sections"
	}
	return ""
}
