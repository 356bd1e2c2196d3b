package onpage

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/origin"
)

var (
	// As the site's Prose block splits a text.
	betweenParagraphs = regexp.MustCompile(`\n\s*\n(?:- )?|\n- |^- `)
	sitesOwnPicture   = regexp.MustCompile(`^(/art/|/images/|https?://)`)

	// What an element or an ancestor is, by a class or its tag. The nearest decides.
	rolesByMarkup = map[string][]role{
		".eyebrow": {roleEyebrow}, "h1": {roleHeading}, "h2": {roleHeading}, ".group-title": {roleGroup}, ".title": {roleTitle},
		".value": {roleValue}, ".time": {roleValue}, ".detail": {roleDetail}, ".prose": {roleText}, "pre": {roleText},
		".points": {rolePoint}, ".button": {roleLink, roleInterface}, ".link": {roleLink}, ".brand": {roleName}, "dd": {roleFact},
		"dt": {roleInterface}, "form": {roleInterface}, "nav": {roleNav}, ".footer-links": {roleNav, roleLink},
		".tagline": {roleFooter}, ".small-print": {roleFooter},
	}
)

// paragraphsOf gives the range of each paragraph and list point.
func paragraphsOf(text string) (ranges [][2]int) {
	start := 0
	for _, gap := range append(betweenParagraphs.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if gap[0] > start {
			ranges = append(ranges, [2]int{start, gap[0]})
		}
		start = gap[1]
	}
	return ranges
}

// click is where on a site an element lies. An index is -1 if it lies in none, or did not say.
type click struct {
	origin.Element
	section, item, group int
}

func (c click) inside(class string) bool {
	return slices.ContainsFunc(c.Chain(), func(node origin.Node) bool { return slices.Contains(node.Classes, class) })
}

func (c click) roles() []role {
	for _, node := range c.Chain() {
		for _, class := range node.Classes {
			if roles := rolesByMarkup["."+class]; roles != nil && (class != "points" || !c.inside("prose")) {
				return roles
			}
		}
		if roles := rolesByMarkup[node.Tag]; roles != nil {
			return roles
		}
	}
	return nil
}

func (s *siteDraft) click(element origin.Element) click {
	c, chain := click{element, -1, -1, -1}, element.Chain()
	for _, node := range chain {
		if node.Tag == "section" && c.section < 0 {
			c.section = s.sectionAt("/sections/" + node.ID)
		}
	}
	list := slices.IndexFunc(chain, func(node origin.Node) bool { return slices.Contains(node.Classes, "groups") })
	if c.section < 0 || list < 1 {
		return c
	}
	groups := groupsOf(s.Sections[c.section])
	if group := chain[list-1].Index; group != nil && *group < len(groups) {
		c.group = groups[*group][0]
		if list >= 3 && chain[list-3].Tag == "li" && chain[list-3].Index != nil && *chain[list-3].Index < len(groups[*group]) {
			c.item = groups[*group][*chain[list-3].Index]
		}
	}
	return c
}

// locate reports false for words or a picture that are not in the spec, as when the code was edited.
func (s *siteDraft) locate(element origin.Element) (place Place, inSpec bool) {
	c := s.click(element)
	place.Kind = InSite
	var around part
	if c.section >= 0 {
		around = s.sectionPart(c.section)
		place.Section, place.Placeholder = around.target, s.Sections[c.section].Placeholder
	}
	if c.item >= 0 {
		around = s.itemPart(c.section, c.item)
		place.Item, place.Placeholder = around.target, s.Sections[c.section].Items[c.item].Placeholder
	}
	if c.inside("brand") && c.inside("site-header") {
		place.Logo = "/logo"
	}
	inSpec = true
	isPicture := sitesOwnPicture.MatchString(c.Picture) || c.Picture == "" && (c.inside("monogram") || c.inside("picture") || c.inside("mark"))
	switch {
	case isPicture && place.Logo != "":
		place.Target, place.Label, place.Picture = place.Logo, "Logo", true
	case isPicture && c.section >= 0 && (c.item >= 0 || !c.inside("groups")):
		place.Target, place.Label, place.Picture = around.below("image").target, "Picture", true
		place.Text = cmp.Or(s.imageAt(c.section, c.item), &spec.Image{}).Alt
	case c.inside("placeholder"):
		place.Placeholder, place.Reason = true, "This mark goes when you type your own words beside it, or confirm them."
	case strings.TrimSpace(c.Text) != "":
		inSpec = s.locateText(c, &place)
	default:
		inSpec, place.Reason = c.Picture == "", nothingToChange
	}
	if path, _, _ := strings.Cut(cmp.Or(place.Target, around.target), "#"); path != "" && inSpec {
		place.Context = "Place in the site: " + path
	}
	return place, inSpec
}

// passage is a field, or one paragraph of it.
type passage struct {
	field
	start, end int
}

func (s *siteDraft) locateText(c click, place *Place) bool {
	wanted, fields := strings.Fields(c.Text), s.fields()
	var found []passage
	for _, f := range fields {
		if !c.canShow(f) {
			continue
		}
		ranges := [][2]int{{0, len(f.text)}}
		if f.role == roleText && !slices.Equal(strings.Fields(f.text), wanted) {
			ranges = paragraphsOf(f.text)
		}
		for _, at := range ranges {
			if slices.Equal(strings.Fields(f.text[at[0]:at[1]]), wanted) {
				found = append(found, passage{f, at[0], at[1]})
			}
		}
	}
	fitting := slices.DeleteFunc(slices.Clone(found), func(p passage) bool { return !slices.Contains(c.roles(), p.role) })
	if len(fitting) > 0 {
		found = fitting
	}
	if len(found) != 1 {
		place.Reason = severalPlaces
		return len(found) > 0
	}
	p := found[0]
	place.Target, place.Label, place.Placeholder = p.target, p.label(), p.marked != nil
	place.Multiline, place.Required = p.multiline(), p.required()
	if p.end-p.start < len(p.text) {
		place.Target += fmt.Sprintf("#%d-%d", p.start, p.end)
	}
	place.Text = strings.TrimSpace(c.Text)
	place.Before, place.After, _ = strings.Cut(c.Text, place.Text)
	if p.role == roleLink {
		address, _ := s.field(strings.TrimSuffix(p.target, "label") + "href")
		place.Link = &Detail{address.target, address.label(), address.text, address.marked != nil}
	}
	return true
}

func (c click) canShow(f field) bool {
	switch f.role {
	case roleHead, roleAddress:
		return false
	case roleFact:
		return c.item < 0
	case roleInterface:
		return c.item < 0 && (!c.inside("button") || slices.Contains([]string{"/labels/send", "/labels/directions"}, f.target))
	case roleNav:
		return c.section < 0
	case roleGroup:
		return f.section == c.section && c.item < 0 && f.item == c.group
	}
	return f.section == c.section && (f.item == c.item || c.item < 0 && c.group < 0 && (c.inside("groups") || len(c.Classes) == 0))
}
