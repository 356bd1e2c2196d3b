package material

import (
	"slices"
	"strings"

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
