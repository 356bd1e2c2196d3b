package material

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

var nameBreak = regexp.MustCompile(`\s[-–—]\s|:\s`)

func (l *lister) finish() (groups []spec.ItemGroup, rest string) {
	if l.dropHeading(); len(l.groups) == 0 {
		return nil, ""
	}
	top, end := l.title()
	isTitle := end > top
	// The document's own title is no course.
	l.heading = l.titles[0]
	if len(l.heading) > 0 &&
		(l.heading[0] >= top && l.heading[0] < end || l.heading[0] == 0 && len(l.heading) > 1 && len(l.groups) == 1) {
		l.dropHeading()
		l.groups[0].Title, l.groups[0].Note = "", ""
	}
	var lines []line
	for i, e := range l.entries {
		if !l.used[i] && isTitle && i == top {
			lines = slices.Insert(lines, 0, line{cells: []cell{{text: "# " + e.text()}}})
		} else if !l.used[i] && i > top && i < end && !l.used[top] {
			lines[0].cells[0].text += " " + e.text()
		} else if !l.used[i] {
			lines = append(lines, e.line)
		}
	}
	for _, group := range l.groups {
		for i, item := range group.Items {
			item.Name, item.Description = strings.TrimRight(item.Name, " ,"), strings.TrimRight(item.Description, " ,")
			group.Items[i] = item
			if item.Name == "" {
				group.Items[i].Name, group.Items[i].Description = cmp.Or(item.Description, item.Price), ""
			} else if parts := nameBreak.Split(item.Name, 2); len(parts) == 2 && item.Description == "" && strings.ContainsFunc(parts[0], isLetter) {
				group.Items[i].Name, group.Items[i].Description = parts[0], parts[1]
			}
		}
	}
	return l.groups, textOf(lines)
}

// title finds the lines, near the top, that stand out as no others do. If there are none, end is top.
func (l *lister) title() (top, end int) {
	for i, e := range l.entries[:min(len(l.entries), maxLinesToTitle)] {
		if e.rank() > l.entries[top].rank() && !hasPrice(e) {
			top = i
		}
	}
	isAlike := func(e entry) bool { return e.style == l.entries[top].style }
	for end = top; end < top+maxNoteLines && isAlike(l.at(end)); {
		end++
	}
	if count(l.entries, isAlike) > end-top || strings.ContainsAny(l.entries[top].text(), `"“`) {
		return top, top
	}
	return top, end
}

var anyPrice = regexp.MustCompile(`\p{Sc} ?\d|\d ?\p{Sc}|\d:-`)

// doubtAbout warns of prices that were left over, which is the sign of a layout that has misled the reader.
func doubtAbout(read spec.Material) []string {
	stray := len(anyPrice.FindAllString(read.Prose(), -1))
	for _, item := range read.Items() {
		stray += len(anyPrice.FindAllString(item.Title+"\n"+item.Group, -1))
	}
	if len(read.Groups) == 0 || stray == 0 {
		return nil
	}
	return []string{plural(stray, "price") + " in it could not be matched to an item. Check the result against it."}
}
