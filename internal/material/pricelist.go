package material

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/eveable/eveable/internal/secrets"
	"github.com/eveable/eveable/internal/spec"
)

const (
	maxHeadingWords = 8
	maxNoteLines    = 3
	maxLinesToTitle = 40
	maxLineBytes    = 1000
)

// PriceList finds the menu or price list in typed text. rest is the lines that are no part of it, or empty if there is none.
func PriceList(text string) (groups []spec.ItemGroup, rest string) {
	return priceListIn(plainLines(strings.ReplaceAll(text, "\r", "")))
}

// lister sorts a document's entries into headings, items, descriptions and the rest.
type lister struct {
	entries []entry
	used    []bool
	// names and descriptions are the usual styles of those. descriptions is zero unless it differs.
	names, descriptions style
	// described is the share of items that have a line of their own after them.
	described float64
	// headed says that headings have a style of their own.
	headed bool
	last   int // the last entry with a price

	groups []spec.ItemGroup
	titles [][]int // each group's heading and notes
	// heading has no item yet, and is followed by its notes.
	heading []int
	columns []cell
	// shared is the price that the heading gives to every item.
	shared string
	// item is the entry of the last item, while more of it may follow.
	item *entry
}

func priceListIn(lines []line) (groups []spec.ItemGroup, rest string) {
	l := lister{}
	for _, line := range lines {
		if len(line.text()) > maxLineBytes {
			l.entries = append(l.entries, entry{line: line, name: line.text()})
		} else {
			l.entries = append(l.entries, entriesOf(line)...)
		}
	}
	l.doubtBareNumbers()
	l.doubtExtras()
	l.entries = withNamesFromAbove(l.entries)
	if !l.survey() {
		return nil, ""
	}
	for i := range l.entries {
		l.take(i)
	}
	return l.finish()
}

func count[T any](all []T, is func(T) bool) (n int) {
	for _, one := range all {
		if is(one) {
			n++
		}
	}
	return n
}

func commonest[T comparable](all []T) (best T, times int) {
	seen := map[T]int{}
	for _, one := range all {
		if seen[one]++; seen[one] > times {
			best, times = one, seen[one]
		}
	}
	return best, times
}

func hasPrice(e entry) bool { return e.price != "" }

// doubtBareNumbers takes a number that ends a line for a price only where that is the document's habit.
func (l *lister) doubtBareNumbers() {
	isBare := func(e entry) bool { return hasPrice(e) && !e.certain() && (len(e.prices) == 0 || e.name == "") }
	bare := count(l.entries, isBare)
	isHabit := bare >= 3 && 3*bare >= count(l.entries, hasPrice)
	doubleSpaced := 10*count(l.entries, func(e entry) bool { return e.apart }) > 9*len(l.entries)
	for i, e := range l.entries {
		if isBare(e) && !isHabit || hasPrice(e) && !e.certain() && len(e.name) == 1 {
			l.entries[i] = entry{line: e.line, name: joinCells(e.cells, " ")}
		}
		l.entries[i].apart = e.apart && !doubleSpaced
	}
}

// doubtExtras leaves "add bacon $1" in the description, where prices stand alone below their items and one follows.
func (l *lister) doubtExtras() {
	isLone := func(e entry) bool { return hasPrice(e) && e.name == "" }
	if 2*count(l.entries, isLone) < count(l.entries, hasPrice) {
		return
	}
	for i, e := range slices.Backward(l.entries) {
		next := i + 1
		for next < len(l.entries) && !hasPrice(l.entries[next]) && !l.entries[next].apart && l.entries[next].rank() <= e.rank() {
			next++
		}
		if hasPrice(e) && !isLone(e) && len(e.prices) == 0 && isLone(l.at(next)) {
			l.entries[i] = entry{line: e.line, name: joinCells(e.cells, " ")}
		}
	}
}

// survey is false if there is no list.
func (l *lister) survey() bool {
	var names, after []style
	followed := 0
	for i, e := range l.entries {
		if e.pricesGroup {
			l.last = i
		}
		if !hasPrice(e) || e.pricesGroup {
			continue
		}
		names, l.last = append(names, e.style), i
		if next := l.at(i + 1); next.name != "" && !hasPrice(next) && !next.apart && next.rank() <= e.rank() {
			if followed++; next.style != e.style {
				after = append(after, next.style)
			}
		}
	}
	certain := count(l.entries, entry.certain)
	if certain < 3 && (len(names) < 2 || len(names)+certain < 3 || 5*len(names) < len(l.entries)) {
		return false
	}
	l.names, _ = commonest(names)
	if usual, _ := commonest(after); usual != l.names && 2*len(after) >= followed {
		l.descriptions = usual
	}
	l.headed = count(l.entries[:l.last], func(e entry) bool { return !hasPrice(e) && e.size > 1.1*l.names.size }) > maxNoteLines
	l.used, l.described = make([]bool, len(l.entries)), float64(followed)/float64(len(names))
	return true
}

func (l *lister) at(i int) entry {
	if i < 0 || i >= len(l.entries) {
		return entry{}
	}
	return l.entries[i]
}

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
	if l.item, l.columns = nil, nil; len(most) > 1 {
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

var nameBreak = regexp.MustCompile(`\s[-–—]\s|:\s`)

func (l *lister) finish() (groups []spec.ItemGroup, rest string) {
	if l.dropHeading(); len(l.groups) == 0 {
		return nil, ""
	}
	top, end := l.title()
	isTitle := end > top
	// The document's own title is no course.
	if l.heading = l.titles[0]; len(l.heading) > 0 &&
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
			if group.Items[i] = item; item.Name == "" {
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

func isLetter(r rune) bool { return unicode.IsLetter(r) }

func startsLower(text string) bool { r, _ := utf8.DecodeRuneInString(text); return unicode.IsLower(r) }
func startsUpper(text string) bool { r, _ := utf8.DecodeRuneInString(text); return unicode.IsUpper(r) }

var leftOpen = regexp.MustCompile(`(?i)(?:[,&+]|\pL-|\s(?:and|with|in|on|of|or|the|mit|und|et|de|au|aux|con|y|e))$`)

// runsOn reports whether two lines are one that was too long.
func runsOn(first, second string) bool {
	return leftOpen.MatchString(first) || startsLower(second) && !startsLower(first) || strings.HasPrefix(second, "&")
}

var brokenWord = regexp.MustCompile(`\pL-$`)

func joinLines(first, second string) string {
	if brokenWord.MatchString(first) {
		return first + second
	}
	return strings.TrimSpace(first + " " + second)
}
