package material

import (
	"cmp"
	"slices"
	"strings"
)

const maxItemLines = 8

// withNamesFromAbove makes one entry of each item whose price stands below its name: alone, or after the description.
// What is a name is decided by style, for all such items together, since one alone cannot be told from a heading.
func withNamesFromAbove(entries []entry) (merged []entry) {
	// A price that is alone on its line has the zero style.
	kindOf := func(e entry) style {
		if e.name == "" {
			return style{}
		}
		return e.style
	}
	priced, above := map[style]int{}, map[style][]style{}
	for i, e := range entries {
		if !hasPrice(e) {
			continue
		}
		kind := kindOf(e)
		priced[kind]++
		var seen []style
		for _, before := range entries[blockAbove(entries, i):i] {
			if set := before.seenFrom(e); before.rank() > kind.rank() && !slices.Contains(seen, set) {
				seen = append(seen, set)
			}
		}
		above[kind] = append(above[kind], seen...)
	}
	names := map[style]style{}
	for kind, styles := range above {
		// The style of other items' names comes first, and then the one that stands out more.
		slices.SortStableFunc(styles, func(a, b style) int { return cmp.Or(priced[b]-priced[a], cmp.Compare(b.rank(), a.rank())) })
		for _, name := range slices.Compact(slices.Clone(styles)) {
			times := count(styles, func(s style) bool { return s == name })
			if 10*times >= 7*priced[kind] && (times > 2 || priced[name] > 0 || kind == style{}) {
				names[kind] = name
				break
			}
		}
	}
	usual := usualLines(entries)
	for _, e := range entries {
		merged = append(merged, e)
		name, isBelow := names[kindOf(e)]
		if last := len(merged) - 1; isBelow && hasPrice(e) && !e.pricesGroup {
			block := merged[blockAbove(merged, last):]
			if first := nameIn(block, name, usual); first >= 0 {
				merged = append(merged[:len(merged)-len(block)+first], itemOf(block[first:]))
			}
		}
	}
	return merged
}

// seenFrom is an entry's style. Above a lone price, letter case does not count, since a font of capitals hides how a name was typed.
func (e entry) seenFrom(price entry) style {
	e.capitals = e.capitals && price.name != ""
	return e.style
}

// blockAbove is where the lines begin that stand close above an entry and have no price.
func blockAbove(entries []entry, at int) int {
	from := at
	for from > 0 && at-from < maxItemLines && !hasPrice(entries[from-1]) && (!entries[from].apart || from == at && entries[at].name == "") {
		from--
	}
	return from
}

func usualLines(entries []entry) int {
	var lengths []int
	for i, e := range entries {
		if hasPrice(e) {
			lengths = append(lengths, i-blockAbove(entries, i))
		}
	}
	usual, _ := commonest(lengths)
	return usual
}

// nameIn finds the name's first line in a block that ends with the price, or gives -1.
func nameIn(block []entry, name style, usual int) int {
	last, price := len(block)-2, block[len(block)-1]
	for last >= 0 && block[last].seenFrom(price) != name {
		last--
	}
	first := last
	for first > 0 && block[first-1].seenFrom(price) == name {
		first--
	}
	if last == len(block)-2 && price.name == "" && !name.bold {
		// The description is set like the name, and so may a heading be.
		if first < last && last-first >= usual && len(strings.Fields(block[first].name)) <= 2 && !startsLower(block[first+1].name) {
			first++
		}
		return first
	}
	for last > first && runsOn(block[last-1].text(), block[last].text()) {
		last--
	}
	return last
}

func itemOf(block []entry) entry {
	item, price := block[0], block[len(block)-1]
	item.price, item.prices = price.price, price.prices
	for _, e := range block[1 : len(block)-1] {
		if item.description == "" && e.style == item.style && e.bold && runsOn(item.name, e.name) {
			item.name = joinLines(item.name, e.text())
		} else {
			item.description = joinLines(item.description, joinCells(e.cells, " "))
		}
	}
	item.description = joinLines(joinLines(item.description, price.name), price.description)
	for _, e := range block[1:] {
		item.cells = slices.Concat(item.cells, e.cells)
	}
	return item
}
