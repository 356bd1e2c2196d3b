package sitewriter

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const maxNamed = 12

// departures is the part of a model's answer that keeps code from restoring what the owner wanted changed.
type departures struct {
	AsAsked []string `json:"differsFromPriceListAsAsked,omitempty" jsonschema_description:"The names of the items, groups or documents in an attached priceList that the owner asked to leave out or change, or that were misread."`
}

var listKinds = []spec.SectionKind{spec.SectionMenu, spec.SectionProducts, spec.SectionPricing, spec.SectionFeatures}

func isMenu(section spec.Section) bool { return section.Kind == spec.SectionMenu }

func keyOf(text string) string { return lettersOf(fold(text)) }

// filler puts the price lists that were just attached on a site, whatever a model made of them.
type filler struct {
	site *spec.Site
	// earlier is the site that is being edited, or nil.
	earlier *spec.Site
	groups  []spec.ItemGroup
	asked   map[string]bool
	// stated is what the owner has said outside the lists.
	stated given
}

func (d departures) fill(site, earlier *spec.Site, brief spec.Brief, request string) {
	f := filler{site: site, earlier: earlier, asked: map[string]bool{}}
	for _, name := range d.AsAsked {
		f.asked[keyOf(name)] = keyOf(name) != ""
	}
	words := slices.Concat([]string{brief.Request, brief.Instructions, request}, brief.Notes, brief.Edits)
	for _, document := range brief.Material {
		words = append(words, document.Prose())
		if document.Fresh && !f.asked[keyOf(document.Name)] {
			f.groups = append(f.groups, document.Groups...)
		}
	}
	f.groups = slices.DeleteFunc(f.groups, func(group spec.ItemGroup) bool { return f.asked[keyOf(group.Title)] })
	homes := make([]int, len(f.groups))
	for i, group := range f.groups {
		homes[i] = f.homeOf(group)
	}
	// An edit may have had another use for the document.
	if len(homes) == 0 || earlier != nil && slices.Max(homes) < 0 {
		return
	}
	f.stated = givenIn(strings.Join(words, "\n"), earlier)
	bySection := map[int][]spec.ItemGroup{}
	for i, home := range homes {
		if home < 0 && earlier != nil && slices.ContainsFunc(site.Sections, func(s spec.Section) bool { return f.holds(s, f.groups[i]) > 0 }) {
			continue // in a section that the edit left alone
		} else if home < 0 {
			homes[i] = f.spareHome(homes[:i], slices.Max(homes))
		}
		bySection[homes[i]] = append(bySection[homes[i]], f.groups[i])
	}
	var sections []spec.Section
	for i, section := range site.Sections {
		if groups, isHome := bySection[i]; isHome {
			sections = append(sections, inParts(f.filled(section, groups))...)
		} else {
			sections = append(sections, f.repriced(section))
		}
	}
	site.Sections = sections
}

func (f filler) belongs(item spec.Item, group spec.ItemGroup) bool {
	under := keyOf(item.Group)
	if under != "" && slices.ContainsFunc(f.groups, func(g spec.ItemGroup) bool { return keyOf(g.Title) == under }) {
		return under == keyOf(group.Title)
	}
	title := keyOf(item.Title)
	return slices.ContainsFunc(group.Items, func(listed spec.ListedItem) bool { return keyOf(listed.Name) == title })
}

func (f filler) holds(section spec.Section, group spec.ItemGroup) (items int) {
	for _, item := range section.Items {
		if slices.Contains(listKinds, section.Kind) && f.belongs(item, group) {
			items++
		}
	}
	return items
}

func (f filler) untouched(section spec.Section) bool {
	return f.earlier != nil && slices.ContainsFunc(f.earlier.Sections, func(s spec.Section) bool {
		return s.ID == section.ID && reflect.DeepEqual(s.Items, section.Items)
	})
}

// homeOf is the section in which the model put a group, or -1. Beside a menu, another section only has highlights.
func (f filler) homeOf(group spec.ItemGroup) int {
	hasMenu := slices.ContainsFunc(f.site.Sections, isMenu)
	home, most := -1, 0
	for i, section := range f.site.Sections {
		held := f.holds(section, group)
		if section.Kind == spec.SectionMenu {
			held *= spec.MaxSectionItems
		} else if hasMenu && held < len(group.Items) {
			continue
		}
		if held > most && !f.untouched(section) {
			home, most = i, held
		}
	}
	return home
}

// spareHome is for a group that the model forgot: with the one before, with any, in any menu, or else in a new one.
func (f filler) spareHome(before []int, other int) int {
	sections := f.site.Sections
	candidates := append(slices.Clone(before), other, slices.IndexFunc(sections, isMenu))
	slices.Reverse(candidates[:len(before)])
	if at := slices.IndexFunc(candidates, func(i int) bool { return i >= 0 && sections[i].Kind == spec.SectionMenu }); at >= 0 {
		return candidates[at]
	} else if other >= 0 {
		return other
	}
	at, label := min(1, len(sections)), f.site.Labels.Menu
	f.site.Sections = slices.Insert(sections, at, spec.Section{ID: "price-list", Kind: spec.SectionMenu, NavLabel: label, Heading: label})
	return at
}

func (f filler) filled(section spec.Section, groups []spec.ItemGroup) spec.Section {
	written := slices.Clone(section.Items)
	var exact []spec.Item
	for _, group := range groups {
		for _, listed := range group.Items {
			at := slices.IndexFunc(written, func(item spec.Item) bool { return keyOf(item.Title) == keyOf(listed.Name) && f.belongs(item, group) })
			var theirs spec.Item
			if at >= 0 {
				theirs, written = written[at], slices.Concat(written[:at], written[at+1:])
			}
			item := spec.Item{Title: listed.Name, Text: listed.Description, Value: listed.Price, Group: group.Title}
			item.Icon, item.Image, item.Link, item.Featured = theirs.Icon, theirs.Image, theirs.Link, theirs.Featured
			if f.asked[keyOf(listed.Name)] {
				item, item.Group = theirs, group.Title
			}
			if len(groups) == 1 && keyOf(group.Title) == keyOf(section.Heading) {
				item.Group = ""
			}
			if item.Title != "" {
				exact = append(exact, item)
			}
		}
		if group.Note != "" && !strings.Contains(keyOf(section.Text), keyOf(group.Note)) {
			section.Text = strings.TrimSpace(section.Text + "\n\n" + spec.Material{Groups: []spec.ItemGroup{group}}.GroupNotes())
		}
	}
	// What else the model wrote stays only if the owner said it, or if they asked for changes.
	var before []spec.Item
	for _, item := range written {
		if len(f.asked) == 0 && !f.stated.quotes(item.Title) {
			continue
		}
		last := len(exact) - 1
		for last >= 0 && keyOf(exact[last].Group) != keyOf(item.Group) {
			last--
		}
		if last < 0 && f.earlier != nil {
			before = append(before, item)
		} else if last < 0 {
			exact = append(exact, item)
		} else {
			item.Group = exact[last].Group
			exact = slices.Insert(exact, last+1, item)
		}
	}
	section.Items = append(before, exact...)
	return section
}

// repriced corrects an item that is shown again outside the list.
func (f filler) repriced(section spec.Section) spec.Section {
	all := spec.Material{Groups: f.groups}.Items()
	for i, item := range section.Items {
		title := keyOf(item.Title)
		if item.Value == "" || f.asked[title] || !slices.Contains(listKinds, section.Kind) || f.untouched(section) {
			continue
		}
		same := slices.DeleteFunc(slices.Clone(all), func(listed spec.Item) bool { return keyOf(listed.Title) != title })
		if len(same) == 1 {
			section.Items[i].Value = cmp.Or(same[0].Value, item.Value)
		}
	}
	return section
}

func inParts(section spec.Section) (parts []spec.Section) {
	for items := range slices.Chunk(section.Items, spec.MaxSectionItems) {
		part := section
		part.Items = items
		if len(parts) > 0 {
			part.ID, part.NavLabel, part.Text = fmt.Sprintf("%s-part-%d", section.ID, len(parts)+1), "", ""
		}
		parts = append(parts, part)
	}
	return parts
}

// MaterialNotes tell the owner what became of the documents that were just attached, whoever wrote the site.
func MaterialNotes(brief spec.Brief, site spec.Site) (notes []string) {
	shown := map[[3]string]bool{}
	for _, section := range site.Sections {
		for _, item := range section.Items {
			shown[[3]string{item.Title, item.Text, item.Value}] = true
		}
	}
	for _, document := range brief.Material {
		if !document.Fresh {
			continue
		}
		notes = append(notes, document.Remarks()...)
		var missing []string
		items := document.Items()
		for _, item := range items {
			if !shown[[3]string{item.Title, item.Text, item.Value}] {
				missing = append(missing, item.Title)
			}
		}
		switch more := len(missing) - maxNamed; {
		case len(items) > 0 && len(missing) == 0:
			notes = append(notes, fmt.Sprintf("All %d items that were read from “%s” are on the page. Look them over before you publish.",
				len(items), document.Name))
		case more > 0:
			notes = append(notes, fmt.Sprintf("Left out of “%s”, or different: %s and %d more.", document.Name,
				strings.Join(missing[:maxNamed], ", "), more))
		case len(missing) > 0:
			notes = append(notes, fmt.Sprintf("Left out of “%s”, or different: %s.", document.Name, strings.Join(missing, ", ")))
		}
		for _, sheet := range document.Sheets {
			if sheet.RowCount > max(len(items), spec.MaxSectionItems) || len(items) == 0 && sheet.RowCount > len(sheet.Sample)+1 {
				notes = append(notes, fmt.Sprintf("The %d rows of “%s” are too many for a one-page site. Ask for an app to have them all.",
					sheet.RowCount, document.Name))
			}
		}
	}
	return notes
}
