package material

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// bodySize is that of text in a format which has no sizes.
const bodySize = 11

// style is how text is set, which is what tells a heading from a name and a name from a description.
type style struct {
	size                   float64
	bold, italic, capitals bool
}

// rank grows with how much a style stands out.
func (s style) rank() float64 {
	rank := s.size
	if s.bold {
		rank *= 1.12
	}
	if s.capitals {
		rank *= 1.05
	}
	if s.italic {
		rank *= 0.97
	}
	return rank
}

// span is text in one style.
type span struct {
	text string
	style
}

// cell is a part of a line that a tab, a leader, a table or a lesser style sets off.
type cell struct {
	text string
	// x orders the columns of a table.
	x float64
	// inline says that only its style sets it off.
	inline bool
}

// line is what every format is read into. It has at least one cell, and the style of the first.
type line struct {
	cells []cell
	style
	// apart says that there is a blank line, or as much space, above it.
	apart bool
	// pricesGroup says that it is a heading, whose price is that of each item under it.
	pricesGroup bool
}

func (l line) text() string { return joinCells(l.cells, "\t") }

func joinCells(cells []cell, between string) string {
	var text strings.Builder
	for i, cell := range cells {
		if i > 0 && cell.inline {
			text.WriteString(" ")
		} else if i > 0 {
			text.WriteString(between)
		}
		text.WriteString(cell.text)
	}
	return text.String()
}

func textOf(lines []line) string {
	var text strings.Builder
	for _, line := range lines {
		if line.apart {
			text.WriteString("\n")
		}
		text.WriteString(line.text() + "\n")
	}
	return strings.TrimSpace(text.String())
}

var (
	cellBreak = regexp.MustCompile(`\t| {3,}|(?:[.·_] ?){4,}|(?:… ?){2,}[.]*|-{4,}`)
	bullet    = regexp.MustCompile(`^[-*+•·▪◦‣●○■□➢►–—]\s+|^[•▪◦‣●■]`)
	ornament  = regexp.MustCompile(`^[-=*_~#•·—–]*$`)
)

// lineOf is false if the spans hold nothing to read.
func lineOf(spans []span) (made line, _ bool) {
	var text strings.Builder
	const styleBreak = "\x00"
	broken := false
	for _, part := range spans {
		hasWord := strings.ContainsFunc(part.text, isLetterOrDigit)
		if hasWord && made.size == 0 {
			made.style = part.style
		} else if hasWord && !broken && part.rank() < 0.92*made.rank() && beginsWord(text.String(), part.text) &&
			strings.Count(text.String(), "(") == strings.Count(text.String(), ")") {
			text.WriteString(styleBreak)
			broken = true
		}
		text.WriteString(strings.ReplaceAll(part.text, styleBreak, ""))
	}
	for column, part := range cellBreak.Split(text.String(), -1) {
		inline := false
		for piece := range strings.SplitSeq(part, styleBreak) {
			piece = clean(piece)
			if len(made.cells) == 0 {
				piece = bullet.ReplaceAllString(piece, "")
			}
			if !ornament.MatchString(piece) {
				made.cells, inline = append(made.cells, cell{piece, float64(column), inline}), true
			}
		}
	}
	if len(made.cells) == 0 || made.size == 0 && !strings.ContainsFunc(made.text(), unicode.IsSymbol) {
		return made, false
	}
	made.size, made.capitals = max(made.size, 1), inCapitals(made.cells[0].text)
	return made, true
}

func beginsWord(before, text string) bool {
	return strings.TrimRight(before, " \t") != before || strings.TrimLeft(text, " \t:,") != text
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var aside = regexp.MustCompile(`\(.*?\)|\d+\pL+`)

func inCapitals(text string) bool {
	text = aside.ReplaceAllString(text, "")
	capitals := 0
	for _, r := range text {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals >= 3 && !strings.ContainsFunc(text, unicode.IsLower)
}

// clean spells out ligatures, and drops what shows as nothing or only in a font of symbols.
func clean(text string) string {
	var kept strings.Builder
	for _, r := range text {
		switch {
		case r >= '\ufb00' && r <= '\ufdff', r >= '\ufe70' && r <= '\ufefc', r >= '\u2f00' && r <= '\u2fdf':
			kept.WriteString(norm.NFKC.String(string(r)))
		case unicode.IsSpace(r):
			kept.WriteByte(' ')
		case !unicode.IsControl(r) && !unicode.Is(unicode.Co, r) && !strings.ContainsRune("\u00ad\u200b\u200e\u200f\ufeff", r):
			kept.WriteRune(r)
		}
	}
	return norm.NFC.String(strings.Join(strings.Fields(kept.String()), " "))
}

// page gathers lines.
type page struct {
	lines []line
	blank bool
}

// add takes a paragraph, in which a line break begins another line.
func (p *page) add(spans ...span) {
	var current []span
	for _, part := range append(slices.Clip(spans), span{text: "\n"}) {
		for i, text := range strings.Split(part.text, "\n") {
			if i > 0 {
				made, ok := lineOf(current)
				made.apart = p.blank
				if ok {
					p.lines = append(p.lines, made)
				}
				current, p.blank = nil, !ok
			}
			current = append(current, span{text, part.style})
		}
	}
}
