package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/slug"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

const (
	maxNavLinks         = 5
	maxNavRunes         = 18
	maxIDBytes          = 40
	maxTitleRunes       = 70
	maxDescriptionRunes = 160
	// More things than this read better as a list than as cards.
	maxCards = 4

	unanswered = "Your answer goes here."
)

var spareIcons = []spec.Icon{"star", "sparkles", "check", "heart", "compass", "layers"}

// page is a site while it is being made or changed.
type page struct {
	spec.Site
	trade *trade
}

// draft makes a page of the sections that were asked for or given content, and no others.
func (r *reading) draft(brief spec.Brief, pictures []string) spec.Draft {
	r.Site = spec.Site{
		Name: spec.Unnamed, Language: "en", BusinessType: r.trade.Type, Motif: r.trade.Motif, Labels: spec.EnglishLabels(),
		Footer: spec.Footer{Note: "© " + spec.Unnamed},
	}
	r.Sections = []spec.Section{{ID: "top", Kind: spec.SectionHero, Heading: r.say(r.trade.Headline), Text: r.say(r.trade.Intro)}}
	if brief.Design != nil { // What was approved without a draft has its name and its outline.
		r.facts.Name = brief.Plan.Name
		for _, planned := range brief.Design.InformationArchitecture.Sections {
			name := strings.TrimSuffix(planned.Name, " "+brief.Plan.Name)
			_ = r.readSection(name, false) || r.readSection(name+" section", false)
		}
	}
	r.readAll(brief)
	if r.priced != nil {
		// A trade's own heading, such as "Rooms", need not fit whatever has a price.
		key := map[bool]string{true: keyOffer, false: keyPrices}[r.priced[0].Value == ""]
		isMenu := func(m spec.Material) bool { return strings.Contains(strings.ToLower(m.Name), keyMenu) }
		if r.trade.Offer == "Menu" || slices.ContainsFunc(brief.Material, isMenu) {
			key = keyMenu
		}
		at := r.priceList(key)
		r.Sections[at].Text = strings.TrimSpace(r.notes)
		r.fill(at, append(ownItems(r.Sections[at]), r.priced...))
	}
	details := withBlanksFrom(r.facts, r.details(nil))
	details.Summary, details.Photos = r.summary(), placePictures(nil, pictures, r.photosTo)
	details.ContactForm = !r.noForm && (details.ContactForm || details.Email+details.Phone != "")
	r.correct(details)
	r.Footer.Links = r.links
	r.setLook()
	r.finish()
	for _, wording := range r.wording {
		if wording[1] == "" || !r.setRole(wording[0], wording[1]) {
			r.leaveUnread(wording[1])
		}
	}
	r.finish()
	return spec.Draft{Site: r.Site, Pictures: pictures, Unread: r.unread}
}

// setLook lets an adjective overrule the trade only where that cannot look out of place.
func (r *reading) setLook() {
	name, isUnknown := r.trade.Theme, r.trade == trades()[0]
	if mood := r.look.mood; mood != "" && (isUnknown || mood == "studio" || mood == "playful") {
		name = mood
	}
	theme, _ := starter.ThemeNamed(cmp.Or(r.look.theme, name))
	palette := theme.Palette
	if usual, _ := starter.ThemeNamed(r.trade.Theme); r.look.theme == "" && !isUnknown {
		palette = usual.Palette
		if r.trade.Colours != nil {
			palette.Primary, palette.Secondary, palette.Accent = r.trade.Colours[0], r.trade.Colours[1], r.trade.Colours[2]
		}
	}
	r.Theme, r.Palette = theme.Name, r.look.recolour(palette)
	r.Sections[0].Layout = map[string]string{"ceremony": "centered", "terminal": "centered", "supper": "cover", "poster": "cover"}[r.Theme]
}

func (p *page) say(template string) string { return strings.ReplaceAll(template, "{name}", p.Name) }

func (p *page) image(subject string) *spec.Image {
	image := &spec.Image{Query: shorten(strings.ToLower(subject)+" "+p.trade.Photo, maxTitleRunes)}
	for _, drawn := range spec.SiteSubjects[p.Motif] {
		if findKeyword(words(subject), []string{string(drawn)}).end > 0 {
			image.Subject = drawn
		}
	}
	return image
}

// finish words what a browser's tab shows, and adds any missing buttons to the form and to the first section.
func (p *page) finish() {
	p.dropDeadLinks()
	hero := &p.Sections[0]
	p.Title = shorten(strings.TrimSuffix(p.Name+" | "+hero.Eyebrow, " | "), maxTitleRunes)
	p.Description = shorten(strings.TrimPrefix(hero.Eyebrow+". ", ". ")+cmp.Or(hero.Text, hero.Heading), maxDescriptionRunes)
	if at := p.first(spec.SectionContact); at > 0 && p.Action == nil {
		p.Action = &spec.Link{Label: cmp.Or(topicHeaded(p.Sections[at].Heading).Action, p.trade.Action), Href: "#" + p.Sections[at].ID}
		hero.Actions = append(hero.Actions, *p.Action)
	}
	if len(p.Sections) > 1 && p.Sections[1].Kind != spec.SectionContact {
		lead := spec.Link{Label: cmp.Or(p.Sections[1].NavLabel, p.Sections[1].Heading), Href: "#" + p.Sections[1].ID}
		if !slices.ContainsFunc(hero.Actions, func(link spec.Link) bool { return p.Action == nil || link != *p.Action }) {
			hero.Actions = append(hero.Actions, lead)
		}
	}
	if at := p.first(spec.SectionCTA); at > 0 && p.Action != nil {
		p.Sections[at].Actions = []spec.Link{*p.Action}
	}
}

func (p *page) dropDeadLinks() {
	dead := func(link spec.Link) bool {
		id, inPage := strings.CutPrefix(link.Href, "#")
		return inPage && p.index(id) < 0
	}
	if p.Action != nil && dead(*p.Action) {
		p.Action = nil
	}
	p.Footer.Links = slices.DeleteFunc(p.Footer.Links, dead)
	for i := range p.Sections {
		section := &p.Sections[i]
		section.Actions = slices.DeleteFunc(section.Actions, dead)
		for j, item := range section.Items {
			if item.Link != nil && dead(*item.Link) {
				section.Items[j].Link = nil
			}
		}
	}
}

func (p *page) index(id string) int {
	return slices.IndexFunc(p.Sections, func(s spec.Section) bool { return s.ID == id })
}

func (p *page) first(kind spec.SectionKind) int {
	return slices.IndexFunc(p.Sections, func(s spec.Section) bool { return s.Kind == kind })
}

func (p *page) drop(at int) { p.Sections = slices.Delete(p.Sections, at, at+1) }

// ensure gives the section of a topic's kind, which it adds if there is none.
func (p *page) ensure(key string) int {
	t := topicByKey(key)
	if p.first(t.Kind) < 0 {
		p.add(t, "", p.usualPlace(t))
	}
	return p.first(t.Kind)
}

// has gives the section that already stands for a topic, or -1.
func (p *page) has(t *topic, label string) int {
	if t.Heading != "" {
		return p.first(t.Kind)
	} else if t.Key == keyPrices {
		return slices.IndexFunc(p.Sections, listsPrices)
	}
	return p.find(label)
}

// priceList gives the section for things that were given outside any, which it adds if there is none.
func (p *page) priceList(key string) int {
	at := slices.IndexFunc(p.Sections, listsPrices)
	if at < 0 {
		at = max(p.find(p.trade.Offer), p.find("services"))
	}
	if t := topicByKey(key); at < 0 {
		at = p.usualPlace(t)
		p.add(t, "", at)
	}
	return at
}

// usualPlace is before the last sections whose kinds usually come later.
func (p *page) usualPlace(t *topic) int {
	rank := func(id string, kind spec.SectionKind) int {
		return max(slices.IndexFunc(topics(), func(t *topic) bool { return t.Key == id }),
			slices.IndexFunc(topics(), func(t *topic) bool { return t.Kind == kind }))
	}
	at := len(p.Sections)
	for at > 1 && rank(p.Sections[at-1].ID, p.Sections[at-1].Kind) > rank(t.Key, t.Kind) {
		at--
	}
	return at
}

func (p *page) freeID(label string) string {
	base := cmp.Or(strings.Trim(slug.Of(label, maxIDBytes), "-0123456789"), "section")
	id := base
	for n := 2; p.index(id) >= 0; n++ {
		id = fmt.Sprintf("%s-%d", base, n)
	}
	return id
}

// add inserts a section, with marked samples where it needs content.
func (p *page) add(t *topic, label string, at int) {
	name := cmp.Or(label, t.Label, p.trade.Offer)
	s := spec.Section{ID: p.freeID(name), Kind: t.Kind, Layout: t.Layout, Heading: name, NavLabel: name, Text: t.Text}
	if t.Heading != "" {
		s.ID, s.Heading, s.NavLabel = p.freeID(t.Key), p.say(t.Heading), t.Label
		if !strings.Contains(strings.ToLower(s.Heading), strings.ToLower(t.Label)) {
			s.Eyebrow = t.Label
		}
	}
	links := len(slices.DeleteFunc(slices.Clone(p.Sections), func(other spec.Section) bool { return other.NavLabel == "" }))
	if links >= maxNavLinks || len([]rune(s.NavLabel)) > maxNavRunes || s.Kind == spec.SectionContact || s.Kind == spec.SectionCTA {
		s.NavLabel = ""
	}
	samples := t.Entries
	switch {
	case t.Key == keyOffer && (label == "" || p.trade.OfferKind == spec.SectionFeatures || !strings.HasSuffix(label, "ervices")):
		s.Kind, samples = p.trade.OfferKind, p.trade.Entries
	case t.Key == keyMenu && p.trade.OfferKind != spec.SectionFeatures:
		samples = p.trade.Entries
	case t.Key == "steps":
		samples = p.trade.Steps
	case t.Key == "tips" && p.trade.Tips != nil:
		samples = p.trade.Tips
	case t.Kind == spec.SectionFAQ:
		for _, question := range p.trade.Questions {
			samples = append(samples, question+"|"+unanswered)
		}
	case t.Kind == spec.SectionGallery:
		s.Placeholder = true
		for _, view := range p.trade.Views {
			s.Items = append(s.Items, spec.Item{Title: view, Image: p.image("")})
		}
	case t.Kind == spec.SectionAbout:
		s.Text, s.Placeholder, s.Image = p.say(p.trade.About), true, p.image("")
	case t.Kind == spec.SectionText && samples == nil:
		s.Text, s.Placeholder = "The details go here: what visitors should know, and what to do next.", true
	case t.Kind == spec.SectionContact:
		s.Text = cmp.Or(s.Text, p.trade.Invite)
	case t.Kind == spec.SectionLocation:
		s.Image, p.Address = p.image(""), cmp.Or(p.Address, &spec.Fact{Text: "Your address goes here", Placeholder: true})
	}
	for _, line := range samples {
		title, text, extra := entry(line)
		item := spec.Item{Title: title, Text: text, Value: extra, Placeholder: true}
		if slices.Contains(spec.SiteIcons, spec.Icon(extra)) {
			item.Value, item.Icon = "", spec.Icon(extra)
		}
		s.Items = append(s.Items, item)
	}
	p.Sections = slices.Insert(p.Sections, at, s)
	p.dress(&p.Sections[at])
}

// fill makes the items a section's own. Those that it has no room for go on in another.
func (p *page) fill(at int, items []spec.Item) {
	for part := range slices.Chunk(slices.Clone(items), spec.MaxSectionItems) {
		section := &p.Sections[at]
		section.Items, section.Placeholder = part, false
		if len(items) > len(part) {
			section.Kind, section.Layout = spec.SectionMenu, ""
			p.Sections = slices.Insert(p.Sections, at+1, spec.Section{ID: p.freeID(section.ID), Heading: section.Heading + ", continued",
				Kind: spec.SectionMenu})
		}
		p.dress(&p.Sections[at])
		at, items = at+1, items[len(part):]
	}
}

// dress picks the block that suits a section's items, and gives them what that block shows.
func (p *page) dress(s *spec.Section) {
	was := s.Kind
	hasPrices := slices.ContainsFunc(s.Items, func(item spec.Item) bool { return item.Value != "" })
	isLong := len(s.Items) > 2*maxCards || slices.ContainsFunc(s.Items, func(item spec.Item) bool { return item.Group != "" })
	isPlain := !slices.ContainsFunc(s.Items, func(item spec.Item) bool { return item.Image != nil && item.Image.Upload != "" })
	if was == spec.SectionFeatures && hasPrices || was == spec.SectionProducts && isLong && isPlain {
		s.Kind, s.Layout = spec.SectionMenu, ""
	}
	for i := range s.Items {
		switch item := &s.Items[i]; s.Kind {
		case spec.SectionFeatures:
			item.Icon = cmp.Or(item.Icon, spareIcons[i%len(spareIcons)])
		case spec.SectionProducts:
			item.Icon, item.Image = "", cmp.Or(item.Image, p.image(item.Title))
		case spec.SectionFAQ:
			item.Text = cmp.Or(item.Text, unanswered)
			item.Placeholder = item.Placeholder || item.Text == unanswered
		case spec.SectionMenu:
			item.Icon = ""
			if was != s.Kind {
				item.Image = nil
			}
		}
	}
}

// ownItems leaves out the samples.
func ownItems(section spec.Section) []spec.Item {
	return slices.DeleteFunc(slices.Clone(section.Items), func(item spec.Item) bool { return item.Placeholder || section.Placeholder })
}
