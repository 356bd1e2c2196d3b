package material

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxBoxes  = 3000 // on one page
	minLeader = 4
	// These are in ems.
	wordGap, cellGap, sameLine = 0.17, 0.9, 0.4
)

// glyph is one character on a page. y is its baseline.
type glyph struct {
	char      rune
	x0, x1, y float64
	style
	// spaced says that a space was typed before it, and guessed that PDFium takes there to be one.
	spaced, guessed bool
}

// box is a stretch of one line with no wide gap in it, to which its prices are later joined.
type box struct {
	line
	x0, x1, y float64
	// order is its place in the file, which is mostly that in which it was written.
	order   int
	glyphs  []glyph
	isPrice bool
	priced  bool
}

func (b *box) beside(other *box, ems float64) bool {
	return math.Abs(b.y-other.y) <= ems*max(b.size, other.size)
}

// join puts another box's cells after this one's.
func (b *box) join(other *box) {
	b.cells, b.x0, b.x1, b.priced = slices.Concat(b.cells, other.cells), min(b.x0, other.x0), max(b.x1, other.x1), b.priced || other.priced
	other.cells = nil
}

func withoutJoined(boxes []*box) []*box {
	return slices.DeleteFunc(boxes, func(b *box) bool { return b.cells == nil })
}

// boxesOf gives them in the file's order.
func boxesOf(glyphs []glyph) ([]*box, error) {
	var runs []*box
	for _, g := range withoutLeaders(glyphs) {
		if n := len(runs) - 1; n >= 0 && runs[n].reaches(g.x0, g.x1, g.y, 0.6) {
			runs[n].add(g)
		} else {
			runs = append(runs, &box{line: line{style: g.style}, x0: g.x0, x1: g.x1, y: g.y, order: len(runs), glyphs: []glyph{g}})
		}
	}
	if len(runs) > maxBoxes {
		return nil, tooMuch("a page has more than %d pieces of text", maxBoxes)
	}
	slices.SortStableFunc(runs, func(a, b *box) int { return cmp.Compare(a.x0, b.x0) })
	var boxes []*box
	for _, run := range runs {
		// A shadow or an outline is the same text again.
		isCopy := func(b *box) bool {
			return b.beside(run, sameLine) && math.Abs(b.x0-run.x0) < sameLine*b.size &&
				slices.EqualFunc(b.glyphs[:min(len(b.glyphs), len(run.glyphs))], run.glyphs, func(a, b glyph) bool { return a.char == b.char })
		}
		if slices.ContainsFunc(boxes, isCopy) {
			continue
		} else if at := slices.IndexFunc(boxes, func(b *box) bool { return b.reaches(run.x0, run.x1, run.y, sameLine) }); at >= 0 {
			boxes[at].add(run.glyphs...)
		} else {
			boxes = append(boxes, run)
		}
	}
	mirrored := 2*count(glyphs, runsLeft) > len(glyphs)
	for _, b := range boxes {
		if b.read(); mirrored {
			b.x0, b.x1 = -b.x1, -b.x0
		}
		for i := range b.cells {
			b.cells[i].x = (b.x0 + b.x1) / 2
		}
	}
	slices.SortFunc(boxes, func(a, b *box) int { return a.order - b.order })
	return withoutJoined(boxes), nil
}

// reaches reports whether text goes on where the box ends, in either direction of writing.
func (b *box) reaches(x0, x1, y, ems float64) bool {
	last, tracking := b.glyphs[len(b.glyphs)-1], 0.0
	if n := len(b.glyphs) - 2; n > 0 && !last.spaced {
		tracking = max(0, min(last.x0-b.glyphs[n].x1, b.glyphs[n].x0-b.glyphs[n-1].x1))
	}
	return math.Abs(y-b.y) <= ems*b.size && max(x0-b.x1, b.x0-x1) < cellGap*last.size+2*tracking &&
		(x0 > last.x0-0.1 || slices.ContainsFunc(b.glyphs, runsLeft))
}

func runsLeft(g glyph) bool {
	return unicode.In(g.char, unicode.Arabic, unicode.Hebrew) && unicode.IsLetter(g.char)
}

// readFromRight goes by position, since files differ in the order that they keep. Numbers and Latin words still run to the right.
func (b *box) readFromRight() {
	slices.SortStableFunc(b.glyphs, func(a, b glyph) int { return cmp.Compare(b.x0+b.x1, a.x0+a.x1) })
	runsRight := func(g glyph) bool { return !runsLeft(g) && !unicode.IsMark(g.char) }
	for from := 0; from < len(b.glyphs); from++ {
		if !runsRight(b.glyphs[from]) || !isLetterOrDigit(b.glyphs[from].char) {
			continue
		}
		to := from
		for next := from; next < len(b.glyphs) && runsRight(b.glyphs[next]); next++ {
			if isLetterOrDigit(b.glyphs[next].char) {
				to = next
			}
		}
		slices.Reverse(b.glyphs[from : to+1])
		from = to
	}
}

func (b *box) add(glyphs ...glyph) {
	for _, g := range glyphs {
		b.glyphs, b.x0, b.x1 = append(b.glyphs, g), min(b.x0, g.x0), max(b.x1, g.x1)
		if g.size > b.size {
			b.size, b.y = g.size, g.y
		}
	}
}

// withoutLeaders drops the dots between a name and its price, which may run on under both.
func withoutLeaders(glyphs []glyph) (kept []glyph) {
	for i := 0; i < len(glyphs); {
		end := i
		for end < len(glyphs) && strings.ContainsRune(".·․…_-", glyphs[end].char) && glyphs[end].y == glyphs[i].y {
			end++
		}
		if end-i < minLeader {
			end = max(end, i+1)
			kept = append(kept, glyphs[i:end]...)
		}
		i = end
	}
	return kept
}

var spacedOut = regexp.MustCompile(`^(?:\pL ){3,}\pL$`)

// read finds the words. The letters of a heading may stand further apart than words do elsewhere.
func (b *box) read() {
	fromRight, hasSpaces := slices.ContainsFunc(b.glyphs, runsLeft), slices.ContainsFunc(b.glyphs, func(g glyph) bool { return g.spaced })
	if fromRight {
		b.readFromRight()
	}
	gaps := make([]float64, len(b.glyphs))
	for i := 1; i < len(gaps); i++ {
		gaps[i] = max(0, b.glyphs[i].x0-b.glyphs[i-1].x1, b.glyphs[i-1].x0-b.glyphs[i].x1)
	}
	tracking := slices.Sorted(slices.Values(gaps))[len(gaps)/3]
	space := math.Inf(1) // the narrowest between words
	for _, gap := range gaps {
		if gap > tracking+wordGap*b.size {
			space = min(space, gap)
		}
	}
	var spans []span
	for i, g := range b.glyphs {
		text, before := string(g.char), b.glyphs[max(0, i-1)]
		switch isWide := gaps[i] > tracking+wordGap*g.size; {
		case unicode.IsDigit(g.char) && unicode.IsDigit(before.char) && g.size < 0.9*before.size && g.y < before.y:
			text = "." + text // raised cents
		case fromRight:
			if isWide && (g.spaced || before.spaced || !hasSpaces || runsLeft(g) != runsLeft(before)) {
				text = " " + text
			}
		case !g.spaced && gaps[i] > max(3*tracking+g.size/2, 1.8*space):
			text = "\t" + text
		case g.spaced || isWide || g.guessed && tracking < wordGap*g.size/4:
			text = " " + text
		}
		if n := len(spans) - 1; n >= 0 && spans[n].style == g.style {
			spans[n].text += text
		} else {
			spans = append(spans, span{text, g.style})
		}
	}
	made, ok := lineOf(spans)
	if !ok {
		return
	} else if spacedOut.MatchString(made.text()) {
		made.cells = []cell{{text: strings.ReplaceAll(made.text(), " ", "")}}
	}
	b.line, b.isPrice = made, isPrice(made.text()) && !strings.EqualFold(made.text(), "free")
	b.priced = b.isPrice || len(made.text()) <= maxLineBytes && entryOf(made).certain()
}
