package onpage

import (
	"slices"

	"github.com/eveable/eveable/internal/spec"
)

// sample is what a kind of section is called, and what a new one says until its owner types over it.
type sample struct {
	kind                              spec.SectionKind
	label, description, heading, text string
	item                              spec.Item
}

const samplesItems = 3

var (
	point   = spec.Item{Title: "A new point", Text: "Say a little about it."}
	samples = []sample{
		{spec.SectionAbout, "About", "A few paragraphs beside a picture", "About us", "Tell visitors who you are.", point},
		{spec.SectionFeatures, "Highlights", "Cards for what you offer", "What we offer", "", point},
		{
			spec.SectionProducts, "Products", "Pictures with names and prices", "Products", "",
			spec.Item{Title: "A new product", Text: "Say a little about it.", Value: "Its price"},
		},
		{spec.SectionMenu, "Menu", "A list with prices", "Menu", "", spec.Item{Title: "A new item", Value: "Its price"}},
		{
			spec.SectionPricing, "Plans", "Offers side by side", "Pricing", "",
			spec.Item{Title: "A new plan", Text: "Say what it includes.", Value: "Its price"},
		},
		{spec.SectionGallery, "Gallery", "Pictures with captions", "Gallery", "", spec.Item{Title: "A caption for this picture"}},
		{
			spec.SectionSteps, "Steps", "How something works, in order", "How it works", "",
			spec.Item{Title: "A new step", Text: "Say what happens."},
		},
		{spec.SectionTeam, "Team", "People and their roles", "The team", "", spec.Item{Title: "Their name", Detail: "Their role"}},
		{
			spec.SectionTestimonials, "Reviews", "What customers have said", "In their words", "",
			spec.Item{Title: "Who said it", Text: "A real review goes here."},
		},
		{spec.SectionFigures, "Figures", "A few large numbers", "In numbers", "", spec.Item{Title: "What it counts", Value: "000"}},
		{
			spec.SectionFAQ, "Questions", "Questions that open to their answers", "Questions, answered", "",
			spec.Item{Title: "A question that people ask?", Text: "Your answer goes here."},
		},
		{spec.SectionSchedule, "Schedule", "What happens when", "Schedule", "", spec.Item{Title: "A new event", Value: "Its time"}},
		{spec.SectionHours, "Opening hours", "Days and times", "Opening hours", "", spec.Item{Title: "Which days", Value: "Which hours"}},
		{spec.SectionLocation, "Location", "Your address, with a link to a map", "How to find us", "Say how to get there.", point},
		{spec.SectionText, "Text", "A heading and paragraphs", "A new heading", "Your text goes here.", point},
		{spec.SectionCTA, "Invitation", "A coloured panel that asks for the next step", "Ready when you are", "Say what to do next.", point},
		{spec.SectionContact, "Contact form", "A form, beside your contact details", "Get in touch", "Say how soon you answer.", point},
		{
			spec.SectionHero, "Opening", "A large heading beside a picture", "A new headline", "Say what you do, in a sentence.",
			spec.Item{Title: "A new point"},
		},
	}
)

func sampleOf(kind spec.SectionKind) (sample, bool) {
	at := slices.IndexFunc(samples, func(one sample) bool { return one.kind == kind })
	return samples[max(at, 0)], at >= 0
}

func (s sample) newItem() spec.Item {
	s.item.Placeholder = true
	return s.item
}

func (s sample) section(id string) spec.Section {
	section := spec.Section{ID: id, Kind: s.kind, Heading: s.heading, Text: s.text, Placeholder: s.text != ""}
	if s.kind.NeedsItems() {
		section.Items = slices.Repeat([]spec.Item{s.newItem()}, samplesItems)
	}
	return section
}

// isIn reports whether an item still has any of the sample's words.
func (s sample) isIn(item spec.Item) bool {
	same := func(own, sample string) bool { return own != "" && own == sample }
	return same(item.Title, s.item.Title) || same(item.Text, s.item.Text) || same(item.Value, s.item.Value) || same(item.Detail, s.item.Detail)
}

// Samples is the version's site with nothing but a new section of each kind, whose id is the kind. An app has none.
func (v Version) Samples() (spec.Site, error) {
	if v.Source.Site == nil {
		return spec.Site{}, errIsCode
	}
	site := *v.Source.Site
	site.Logo, site.Action, site.Footer.Links, site.Sections = "", nil, nil, nil
	for _, one := range samples {
		site.Sections = append(site.Sections, one.section(string(one.kind)))
	}
	return site, nil
}

func kinds() (all []Kind) {
	for _, one := range samples {
		site := newSiteDraft(spec.Brief{}, spec.Site{Sections: []spec.Section{one.section(string(one.kind))}})
		all = append(all, Kind{string(one.kind), one.label, one.description, site.sections()[0]})
	}
	return all
}
