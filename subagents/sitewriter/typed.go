package sitewriter

import (
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

// Typing decides whether words that the owner types over a placeholder make it their own.
// A mark covers a whole item or section, so it stays for as long as another part may still be made up.
type Typing struct {
	before, after given
	typed         []string
}

// Typed takes all that the owner has typed on a site, with the newest last.
func Typed(brief spec.Brief, site spec.Site, typed []string) Typing {
	return Typing{givenIn(ownersWords(brief, typed[:len(typed)-1]...), &site), givenIn(ownersWords(brief, typed...), &site), typed}
}

// SettlesSection reports whether a section is no placeholder once it has changed so.
func (t Typing) SettlesSection(before, after spec.Section) bool {
	claims := after.Text
	if claims == "" {
		claims = after.Heading
	}
	return t.after.covers(sectionTexts(after)...) && (t.owns(claims) || !t.before.covers(sectionTexts(before)...))
}

// SettlesItem reports whether an item is no placeholder once it has changed so.
func (t Typing) SettlesItem(kind spec.SectionKind, before, after spec.Item) bool {
	claims := append([]string{after.Value, after.Detail, after.Text}, after.Points...)
	if kind != spec.SectionHours { // whose titles are the days
		claims = append(claims, after.Title)
	}
	// If a number was what had been made up, the rest is ordinary copy. People, reviews and figures never are.
	wasTheNumber := !t.before.covers(itemTexts(before)...) &&
		!slices.Contains([]spec.SectionKind{spec.SectionTeam, spec.SectionTestimonials, spec.SectionFigures}, kind)
	return t.after.covers(itemTexts(after)...) && (t.owns(claims...) || wasTheNumber)
}

func (t Typing) owns(texts ...string) bool {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		line = strings.TrimSpace(line)
		if line != "" && !slices.Contains(t.typed, line) && !t.after.quotes(line) {
			return false
		}
	}
	return true
}
