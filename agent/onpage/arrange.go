package onpage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/sitewriter"
)

func (s *siteDraft) sectionAt(target string) int {
	return slices.IndexFunc(s.Sections, func(section spec.Section) bool { return "/sections/"+section.ID == target })
}

func (s *siteDraft) arrangeSection(edit Edit) (told string, err error) {
	index, place := s.sectionAt(edit.Target), "/sections/-"
	if edit.Before != "" {
		place = edit.Before
	}
	id, isSection := strings.CutPrefix(edit.Target, "/sections/")
	if !isSection || edit.Op != OpAdd && index < 0 || edit.Before != "" && s.sectionAt(edit.Before) < 0 {
		return "", errNoTarget
	}
	switch edit.Op {
	case OpAdd:
		sample, known := sampleOf(spec.SectionKind(edit.Kind))
		if _, used := s.numbers[id]; used {
			return "", refuse("Another section has the id %s.", quoted(id))
		} else if !spec.IsSectionID(id) {
			return "", refuse("A section's id is up to 64 lower-case letters, digits and hyphens, and starts with a letter.")
		} else if !known {
			return "", refuse("There is no kind of section called %s.", quoted(edit.Kind))
		} else if len(s.Sections) >= spec.MaxSections {
			return "", refuse("A site can have at most %d sections.", spec.MaxSections)
		}
		s.number(sample.section(id))
		return "Added a section: " + sample.label, s.patch(sitewriter.Change{Op: "insert", Path: place, JSON: model.JSON(sample.section(id))})
	case OpRemove:
		if len(s.Sections) == 1 {
			return "", refuse("A site needs at least one section.")
		}
		told = "Removed " + quoted(s.Sections[index].Heading)
		return told, s.patch(sitewriter.Change{Op: "remove", Path: edit.Target})
	case OpMove:
		told = "Moved " + quoted(s.Sections[index].Heading)
		if edit.Before == edit.Target {
			return told, nil
		}
		return told, s.patch(sitewriter.Change{Op: "move", From: edit.Target, Path: place})
	}
	return "", errNoTarget
}

// arrangeItem takes the item out of its list if it is there, and unless it is to go, puts it in again.
func (s *siteDraft) arrangeItem(edit Edit) (told string, err error) {
	sectionTarget, name, _ := strings.Cut(edit.Target, "/items/")
	number, notNumber := strconv.Atoi(name)
	at := s.sectionAt(sectionTarget)
	if at < 0 || notNumber != nil {
		return "", errNoTarget
	}
	section := s.Sections[at]
	items, numbers := slices.Clone(section.Items), slices.Clone(s.numbers[section.ID])
	sample, _ := sampleOf(section.Kind)
	item, index := sample.newItem(), slices.Index(numbers, number)
	itemPath := func(index int) string { return fmt.Sprintf("%s/items/%d", sectionTarget, index) }
	var changes []sitewriter.Change
	switch {
	case edit.Op == OpAdd && index >= 0:
		return "", refuse("Another item of %s has the number %d.", quoted(section.Heading), number)
	case edit.Op == OpAdd && len(items) >= spec.MaxSectionItems:
		return "", refuse("A section can have at most %d items.", spec.MaxSectionItems)
	case edit.Op == OpAdd:
		told = "Added an item to " + quoted(section.Heading)
	case index < 0:
		return "", errNoTarget
	case edit.Op == OpRemove && len(items) == 1 && section.Kind.NeedsItems():
		return "", refuse("%s needs at least one item. Remove the whole section instead.", quoted(section.Heading))
	case edit.Before == edit.Target:
		return "Moved " + quoted(items[index].Title), nil
	default:
		item, changes = items[index], []sitewriter.Change{{Op: "remove", Path: itemPath(index)}}
		told = map[string]string{OpMove: "Moved ", OpRemove: "Removed "}[edit.Op] + quoted(item.Title)
		items, numbers = slices.Delete(items, index, index+1), slices.Delete(numbers, index, index+1)
	}
	if edit.Op != OpRemove {
		place := len(items)
		if edit.Before != "" {
			place = slices.IndexFunc(numbers, func(other int) bool { return itemPath(other) == edit.Before })
			if place < 0 {
				return "", errNoTarget
			}
		}
		item.Group, numbers = groupAt(items, place, item.Group), slices.Insert(numbers, place, number)
		changes = append(changes, sitewriter.Change{Op: "insert", Path: itemPath(place), JSON: model.JSON(item)})
	}
	s.numbers[section.ID] = numbers
	return told, s.patch(changes...)
}

// groupAt is the group of an item that lands at a place: its own if a neighbour has that, and else that of the one above.
func groupAt(items []spec.Item, place int, own string) string {
	neighbours := items[max(place-1, 0):min(place+1, len(items))]
	if len(neighbours) == 0 || slices.ContainsFunc(neighbours, func(item spec.Item) bool { return item.Group == own }) {
		return own
	}
	return neighbours[0].Group
}
