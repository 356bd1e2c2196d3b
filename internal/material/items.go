package material

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/secrets"
	"github.com/eveable/eveable/internal/spec"
)

func (l *lister) current() *spec.ListedItem {
	items := l.groups[len(l.groups)-1].Items
	return &items[len(items)-1]
}

func (l *lister) take(i int) {
	e, next := l.entries[i], l.at(i+1)
	text, isStyled := joinCells(e.cells, " "), l.descriptions.size > 0 || l.names.bold
	follows := l.item != nil && e.rank() <= l.item.rank() && (!e.apart || startsLower(text))
	l.used[i] = true
	switch {
	case strings.Contains(text, secrets.Redacted): // No page may have that mark.
		l.used[i] = false
	case e.pricesGroup:
		l.dropHeading()
		l.heading, l.item, l.columns, l.shared = []int{i}, nil, nil, e.price
	case l.shared != "" && !hasPrice(e) && l.takeShared(e, next, follows):
	case hasPrice(e) && follows && (e.name == "" || len(e.prices) == 0 && e.style != l.item.style && e.style == l.descriptions):
		l.describe(text) // such as an extra, with its price
	case hasPrice(e) && e.name != "":
		l.add(e)
	case l.takeColumns(i):
	case follows && isStyled && e.style == l.item.style && l.current().Description == "" && runsOn(l.current().Name, text):
		l.current().Name = joinLines(l.current().Name, e.name)
		l.describe(e.description)
	case hasPrice(next) && !next.apart && next.style == e.style && (isStyled || !follows) && i > 0 &&
		(runsOn(text, next.name) || l.headed && e.apart && isName(e)):
		l.entries[i+1].name, l.entries[i+1].cells = joinLines(text, next.name), slices.Concat(e.cells, next.cells)
	case l.isHeading(i):
		l.dropHeading()
		l.heading, l.item, l.columns, l.shared = []int{i}, nil, nil, ""
	case follows && (!isStyled || e.style != l.item.style) && !l.endsList(i):
		l.describe(text)
	case isStyled && e.style == l.names && l.isAmongItems(i):
		l.add(e)
	case len(l.heading) > 0 && (reachUs.MatchString(text) || streetAddress.MatchString(text) || !l.used[i-1] && contact.MatchString(text)):
		l.used[i] = false // a page's foot, under a heading whose items are in the next column
	case len(l.heading) > 0 && len(l.heading) <= maxNoteLines:
		l.heading = append(l.heading, i)
	default:
		l.dropHeading()
		l.used[i], l.item = false, nil
	}
}

// takeShared takes a line under a heading that has the price. It is false at the list's end.
func (l *lister) takeShared(e, next entry, follows bool) bool {
	switch text := joinCells(e.cells, " "); {
	case follows && (startsLower(text) || e.rank() < l.item.rank() || leftOpen.MatchString(l.current().Description)):
		l.describe(text)
	case isName(e) && (l.item == nil || e.style == l.item.style && (!e.apart || l.current().Description != "" && !hasPrice(next))):
		e.price = l.shared
		l.add(e)
	default:
		l.shared, l.item = "", nil
	}
	return l.shared != ""
}

func isName(e entry) bool {
	return e.name != "" && len(strings.Fields(e.name)) <= maxHeadingWords && !strings.HasSuffix(e.name, ".") && !contact.MatchString(e.text())
}

func (l *lister) describe(text string) {
	l.current().Description = joinLines(l.current().Description, text)
}

func (l *lister) add(e entry) {
	if len(l.heading) > 0 || len(l.groups) == 0 {
		var group spec.ItemGroup
		for n, i := range l.heading {
			if n == 0 {
				group.Title, group.Note = strings.Trim(l.entries[i].name, " :~*=•"), l.entries[i].description
			} else {
				group.Note = joinLines(group.Note, joinCells(l.entries[i].cells, " "))
			}
		}
		l.groups, l.titles, l.heading = append(l.groups, group), append(l.titles, l.heading), nil
	}
	group := &l.groups[len(l.groups)-1]
	group.Items, l.item = append(group.Items, spec.ListedItem{Name: e.name, Description: e.description, Price: l.labelled(e)}), &e
}

func (l *lister) dropHeading() {
	for _, i := range l.heading {
		l.used[i] = false
	}
	l.heading = nil
}

func (l *lister) isHeading(i int) bool {
	e, next := l.entries[i], l.at(i+1)
	words := len(strings.Fields(e.name))
	if i > l.last || words > maxHeadingWords || words == 0 || strings.HasSuffix(e.name, ".") || e.style == l.descriptions ||
		reachUs.MatchString(e.text()) || streetAddress.MatchString(e.text()) {
		return false
	} else if len(l.heading) > 0 && e.rank() <= l.names.rank() && e.style != l.entries[l.heading[0]].style {
		return false
	} else if e.rank() > l.names.rank() || e.capitals && !l.names.capitals || strings.HasSuffix(e.text(), ":") {
		return true
	} else if contact.MatchString(e.text()) || startsLower(e.name) {
		return false
	} else if l.descriptions.size > 0 && e.style == l.names && next.style == l.descriptions && !next.apart {
		return false // an item without a price
	}
	isLoneWord := l.described < 0.5 && l.item != nil && l.item.style == e.style && words <= 2 && startsUpper(e.name) &&
		hasPrice(next) && e.style == l.names && !l.names.bold
	return i == 0 || e.apart && (!l.headed || e.style != l.names) || isLoneWord && l.descriptions.size == 0 && !strings.Contains(e.name, ",")
}

var streetAddress = regexp.MustCompile(`(?i)\d.*\b(?:street|st|road|rd|lane|avenue|ave|square|rue|via|calle)\b|(?:straße|strasse|weg) \d`)

// endsList reports whether a line after an item is about the business instead.
func (l *lister) endsList(i int) bool {
	e := l.entries[i]
	if i < l.last {
		return false
	}
	return contact.MatchString(e.text()) || streetAddress.MatchString(e.text()) || l.descriptions.size > 0 && e.style != l.descriptions
}

func (l *lister) isAmongItems(i int) bool {
	return isName(l.entries[i]) && (i < l.last && (l.item != nil || len(l.heading) > 0 && l.at(i+1).rank() <= l.names.rank()) ||
		l.item != nil && l.at(i+1).style == l.descriptions)
}

// takeColumns takes a table's header. Its words label the prices, if there are several.
func (l *lister) takeColumns(i int) bool {
	e := l.entries[i]
	var most []cell
	for n := i + 1; n <= i+4 && len(l.at(i+1).prices) > 0; n++ {
		if below := l.at(n); below.name != "" && len(below.prices) > len(most) {
			most = below.prices
		}
	}
	extra := len(e.cells) - len(most)
	if len(e.cells) < 2 || len(most) == 0 || extra < 0 || e.cells[len(e.cells)-1].inline || contact.MatchString(e.text()) ||
		hasCents.MatchString(e.text()) || hasCurrency.MatchString(e.text()) {
		return false
	} else if len(most) == 1 && roleOf(e.cells[len(e.cells)-1].text) != rolePrice && roleOf(e.cells[0].text) != roleName {
		return false
	}
	l.item, l.columns = nil, nil
	if len(most) > 1 {
		l.columns = e.cells[extra:]
	}
	if extra > 0 && roleOf(e.cells[0].text) == "" {
		l.dropHeading()
		notes := slices.DeleteFunc(slices.Clone(e.cells[1:extra]), func(c cell) bool { return roleOf(c.text) != "" })
		l.entries[i].name, l.entries[i].description, l.heading = e.cells[0].text, joinCells(notes, " "), []int{i}
	}
	return true
}

func (l *lister) labelled(e entry) string {
	if len(l.columns) == 0 || len(e.prices) == 0 {
		return e.price
	}
	var prices []string
	for i, price := range e.prices {
		label := slices.MinFunc(l.columns, func(a, b cell) int { return cmp.Compare(math.Abs(a.x-price.x), math.Abs(b.x-price.x)) })
		if len(e.prices) == len(l.columns) {
			label = l.columns[i]
		}
		prices = append(prices, label.text+" "+price.text)
	}
	return strings.Join(prices, " / ")
}
