package onpage

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/generatesite"
)

// role is how a field shows on the page. Each is also what it is called.
type role string

const (
	roleName      role = "Name"
	roleFact      role = "Contact detail"
	roleInterface role = "Label"
	roleNav       role = "Link in the menu"
	roleLink      role = "Button or link"
	roleAddress   role = "Address of the link"
	roleFooter    role = "Footer"
	roleHead      role = "Search results"
	roleEyebrow   role = "Line above the heading"
	roleHeading   role = "Heading"
	roleText      role = "Text"
	roleGroup     role = "Group"
	roleTitle     role = "Title"
	roleValue     role = "Price, time or figure"
	roleDetail    role = "Detail"
	rolePoint     role = "Point"
)

// part is the site itself, a section or an item. Its target lasts, and its path is the patcher's for the site as it now is.
type part struct{ target, path string }

func (p part) below(format string, args ...any) part {
	name := "/" + fmt.Sprintf(format, args...)
	return part{p.target + name, p.path + name}
}

// field is one text of a site.
type field struct {
	part
	role role
	text string
	// section and item are those that it lies in, by index, or -1.
	section, item int
	// marked is what carries its placeholder's mark, if it has one.
	marked *part
}

func (f field) required() bool {
	return slices.Contains([]role{roleName, roleInterface, roleLink, roleAddress, roleHead, roleHeading, roleTitle}, f.role)
}

func (f field) multiline() bool { return f.role == roleText || f.target == "/address/text" }

func (s *siteDraft) sectionPart(index int) part {
	return part{}.below("sections/%s", s.Sections[index].ID)
}

func (s *siteDraft) itemPart(section, index int) part {
	items := s.sectionPart(section).below("items")
	return part{fmt.Sprintf("%s/%d", items.target, s.numbers[s.Sections[section].ID][index]), fmt.Sprintf("%s/%d", items.path, index)}
}

func markOf(p part, placeholder bool) *part {
	if placeholder {
		return &p
	}
	return nil
}

// fields lists every text that the site has or can have.
func (s *siteDraft) fields() (all []field) {
	section, item := -1, -1
	add := func(at part, role role, text string, marked *part) {
		all = append(all, field{at, role, text, section, item, marked})
	}
	addLink := func(at part, link *spec.Link) {
		if link != nil {
			add(at.below("label"), roleLink, link.Label, markOf(at, link.Placeholder))
			add(at.below("href"), roleAddress, link.Href, markOf(at, link.Placeholder))
		}
	}
	var root part
	add(root.below("name"), roleName, s.Name, nil)
	for i, fact := range []*spec.Fact{s.Address, s.Phone, s.Email} {
		at, fact := root.below("%s", []string{"address", "phone", "email"}[i]), cmp.Or(fact, &spec.Fact{})
		add(at.below("text"), roleFact, fact.Text, markOf(at, fact.Placeholder))
	}
	add(root.below("title"), roleHead, s.Title, nil)
	add(root.below("description"), roleHead, s.Description, nil)
	addLink(root.below("action"), s.Action)
	add(root.below("footer/tagline"), roleFooter, s.Footer.Tagline, nil)
	add(root.below("footer/note"), roleFooter, s.Footer.Note, nil)
	for i := range s.Footer.Links {
		addLink(root.below("footer/links/%d", i), &s.Footer.Links[i])
	}
	for label, text := range reflect.ValueOf(s.Labels).Fields() {
		if label.Name != "Placeholder" { // A mark that could be reworded would pass unnoticed.
			add(root.below("labels/%s", label.Tag.Get("json")), roleInterface, text.String(), nil)
		}
	}
	for section = range s.Sections {
		one, at := s.Sections[section], s.sectionPart(section)
		item = -1
		add(at.below("navLabel"), roleNav, one.NavLabel, nil)
		add(at.below("eyebrow"), roleEyebrow, one.Eyebrow, markOf(at, one.Placeholder))
		add(at.below("heading"), roleHeading, one.Heading, markOf(at, one.Placeholder))
		add(at.below("text"), roleText, one.Text, markOf(at, one.Placeholder))
		for i := range one.Actions {
			addLink(at.below("actions/%d", i), &one.Actions[i])
		}
		for item = range one.Items {
			entry, at := one.Items[item], s.itemPart(section, item)
			marked := markOf(at, entry.Placeholder)
			add(at.below("group"), roleGroup, entry.Group, nil)
			add(at.below("title"), roleTitle, entry.Title, marked)
			add(at.below("value"), roleValue, entry.Value, marked)
			add(at.below("detail"), roleDetail, entry.Detail, marked)
			add(at.below("text"), roleText, entry.Text, marked)
			for i, text := range entry.Points {
				add(at.below("points/%d", i), rolePoint, text, marked)
			}
			addLink(at.below("link"), entry.Link)
		}
	}
	return all
}

// groupsOf gives the indexes of a section's items as the page lists them: by group, in the order of each group's first.
func groupsOf(section spec.Section) (groups [][]int) {
	places := map[string]int{}
	for i, item := range section.Items {
		if _, known := places[item.Group]; !known {
			places[item.Group], groups = len(groups), append(groups, nil)
		}
		groups[places[item.Group]] = append(groups[places[item.Group]], i)
	}
	return groups
}

func (s *siteDraft) sections() (all []Section) {
	for index, tone := range generatesite.Tones(s.Sections) {
		one := s.Sections[index]
		sample, _ := sampleOf(one.Kind)
		section := Section{
			Target: s.sectionPart(index).target, ID: one.ID, Kind: string(one.Kind), Label: sample.label, Heading: one.Heading, Text: one.Text,
			Placeholder: one.Placeholder, Tone: tone, Picture: generatesite.HasPicture(one), Items: []Item{},
			TakesItems: one.Kind.NeedsItems() || len(one.Items) > 0, NeedsItems: one.Kind.NeedsItems(),
		}
		for _, i := range slices.Concat(groupsOf(one)...) {
			item := one.Items[i]
			section.Items = append(section.Items, Item{
				Target: s.itemPart(index, i).target, Group: item.Group, Title: item.Title, Value: item.Value, Detail: item.Detail, Text: item.Text,
				Placeholder: item.Placeholder, Picture: generatesite.ItemHasPicture(one.Kind, item),
			})
		}
		all = append(all, section)
	}
	return all
}

var detailLabels = map[string]string{
	"/name": "Name", "/address/text": "Address", "/phone/text": "Phone", "/email/text": "Email",
	"/title": "Title in search results", "/description": "Description in search results",
}

func (f field) label() string { return cmp.Or(detailLabels[f.target], string(f.role)) }

func (s *siteDraft) details() (all []Detail) {
	fields := s.fields()
	for i, f := range fields {
		if detailLabels[f.target] != "" {
			all = append(all, Detail{f.target, f.label(), f.text, f.marked != nil || f.role == roleName && f.text == spec.Unnamed})
		} else if _, typed := s.originals[f.target]; f.role == roleAddress && (f.marked != nil || typed) {
			all = append(all, Detail{f.target, "Where " + quoted(fields[i-1].text) + " leads", f.text, f.marked != nil})
		}
	}
	return all
}

// within reports whether a target is another, or lies below it.
func within(target, outer string) bool { return strings.HasPrefix(target+"/", outer+"/") }
