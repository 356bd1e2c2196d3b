package material

import (
	"cmp"
	"math"
	"slices"
)

const (
	// These are in ems.
	minGutter, maxLeading = 0.8, 1.95
	// A column of shorter texts holds labels or values, and belongs to the one beside it.
	maxLabelBytes = 16
)

// layOut gives a page's lines in the order in which a person reads them.
func layOut(glyphs []glyph) ([]line, error) {
	boxes, err := boxesOf(glyphs)
	if len(boxes) == 0 {
		return nil, err
	}
	boxes = withPricesJoined(boxes)
	var ranks []float64
	for _, b := range boxes {
		if b.priced && !b.isPrice {
			ranks = append(ranks, b.rank())
		}
	}
	flow := flow{}
	flow.usual, _ = commonest(ranks)
	if len(ranks) == 0 {
		byRank := slices.SortedFunc(slices.Values(boxes), func(a, b *box) int { return cmp.Compare(a.rank(), b.rank()) })
		flow.usual = byRank[len(boxes)*2/3].rank()
	}
	flow.read(boxes)
	return flow.lines, nil
}

type flow struct {
	lines []line
	last  *box
	// usual is the rank of an item. A heading's is higher.
	usual float64
}

// read takes bands of rows that share a gutter column by column, and other rows as they come.
func (f *flow) read(boxes []*box) {
	if left, right := columnsOf(boxes); left != nil && f.standsAlone(right) {
		f.read(left)
		f.read(right)
		return
	}
	rows := rowsOf(boxes)
	for from := 0; from < len(rows); {
		to := f.bandEnd(rows, from)
		band := slices.Concat(rows[from:to]...)
		if left, right := columnsOf(band); left != nil && (to-from > 1 || anyPriced(left) && anyPriced(right)) {
			f.read(left)
			f.read(right)
		} else {
			for _, row := range rows[from:to] {
				f.add(row)
			}
		}
		from = to
	}
}

// standsAlone reports whether a column begins with a heading of its own, as a leaflet's panel does.
func (f *flow) standsAlone(column []*box) bool {
	rows := rowsOf(column)
	return len(rows) > maxNoteLines && !anyPriced(rows[0]) && slices.ContainsFunc(rows[0], func(b *box) bool { return b.rank() > f.usual })
}

func (f *flow) add(row []*box) {
	slices.SortFunc(row, func(a, b *box) int { return cmp.Compare(a.x0, b.x0) })
	first := row[0]
	made := line{style: first.style, apart: f.last == nil || !first.beside(f.last, maxLeading)}
	if f.last != nil && first.y < f.last.y { // An item may go on at the top of the next column.
		made.apart = first.rank() >= f.usual
	}
	for _, b := range row {
		made.cells, made.pricesGroup = append(made.cells, b.cells...), made.pricesGroup || b.pricesGroup
	}
	f.lines, f.last = append(f.lines, made), first
}

func rowsOf(boxes []*box) (rows [][]*box) {
	for _, b := range slices.SortedStableFunc(slices.Values(boxes), func(a, b *box) int { return cmp.Compare(a.y, b.y) }) {
		if n := len(rows) - 1; n >= 0 && b.y-rows[n][0].y <= sameLine*min(b.size, rows[n][0].size) {
			rows[n] = append(rows[n], b)
		} else {
			rows = append(rows, []*box{b})
		}
	}
	return rows
}

func (f *flow) bandEnd(rows [][]*box, from int) int {
	all, band := slices.Concat(rows...), slices.Clone(rows[from])
	left, right := extent(all)
	middle := (left + right) / 2
	if len(band) == 1 && band[0].x0 < middle {
		return from + 1
	}
	for to := from + 1; to < len(rows); to++ {
		row := rows[to]
		if len(gutters(slices.Concat(band, row))) == 0 && (len(gutters(band)) > 0 || row[0].x0 < middle) {
			return to
		}
		// A column begins near the top of the one beside it.
		if len(gutters(band)) == 0 && row[0].x0 < middle && !row[0].beside(band[0], 3) {
			return to
		}
		if columns := len(gutters(band)); columns > 0 && !anyPriced(row) {
			inGutter := len(row) == 1 && len(gutters(slices.Concat(band, row))) > columns &&
				math.Abs((row[0].x0+row[0].x1)/2-middle) < 3*row[0].size
			// A heading that was written after all that stands above it is over every column, however short it is.
			latest := slices.MaxFunc(band, func(a, b *box) int { return a.order - b.order })
			isNext := func(b *box) bool { return b.rank() > f.usual && b.order > latest.order }
			if inGutter || count(row, isNext) == len(row) && row[0].x0 < middle {
				return to
			}
		}
		band = append(band, row...)
	}
	return len(rows)
}

func extent(boxes []*box) (left, right float64) {
	left, right = boxes[0].x0, boxes[0].x1
	for _, b := range boxes {
		left, right = min(left, b.x0), max(right, b.x1)
	}
	return left, right
}

// gutters gives where each column but the first begins.
func gutters(boxes []*box) (starts []float64) {
	boxes = slices.SortedFunc(slices.Values(boxes), func(a, b *box) int { return cmp.Compare(a.x0, b.x0) })
	reach := boxes[0].x1
	for _, b := range boxes {
		if b.x0-reach > minGutter*min(b.size, bodySize) {
			starts = append(starts, b.x0)
		}
		reach = max(reach, b.x1)
	}
	return starts
}

func anyPriced(boxes []*box) bool {
	return slices.ContainsFunc(boxes, func(b *box) bool { return b.priced })
}

// columnsOf cuts a band at its first gutter that does not run through a table.
func columnsOf(band []*box) (left, right []*box) {
	for _, start := range gutters(band) {
		left = slices.DeleteFunc(slices.Clone(band), func(b *box) bool { return b.x0 >= start })
		right = slices.DeleteFunc(slices.Clone(band), func(b *box) bool { return b.x0 < start })
		if anyPriced(left) && anyPriced(right) || !isTable(left, right) {
			return left, right
		}
	}
	return nil, nil
}

func isTable(left, right []*box) bool {
	inRows := count(right, func(r *box) bool { return slices.ContainsFunc(left, func(l *box) bool { return l.beside(r, 0.15) }) })
	isShort := func(b *box) bool { return len(b.text()) <= maxLabelBytes }
	labels := 4*count(left, isShort) >= 3*len(left) || 4*count(right, isShort) >= 3*len(right)
	return 10*inRows >= 8*len(right) && (labels || anyPriced(right))
}
