package material

import (
	"strings"

	"github.com/eveable/eveable/internal/secrets"
)

// hideSecrets judges the content as a whole, since a secret is often known by the label beside it.
func (c *content) hideSecrets(redact func(string) string) (withheld bool) {
	var whole strings.Builder
	whole.WriteString(c.source + "\n" + textOf(c.lines))
	for _, grid := range c.grids {
		for _, row := range grid.rows {
			whole.WriteString("\n" + strings.Join(row.cells, "\t"))
		}
	}
	hidden := hiddenIn(whole.String(), redact(whole.String()))
	if len(hidden) == 0 {
		return false
	}
	var pairs []string
	for _, value := range hidden {
		pairs = append(pairs, value, secrets.Redacted)
	}
	hide := strings.NewReplacer(pairs...).Replace
	c.source = hide(c.source)
	for _, line := range c.lines {
		for i := range line.cells {
			line.cells[i].text = hide(line.cells[i].text)
		}
	}
	for _, grid := range c.grids {
		for _, row := range grid.rows {
			for i := range row.cells {
				row.cells[i] = hide(row.cells[i])
			}
		}
	}
	return true
}

// hiddenIn gives the parts of text that are marks in redacted, each cut to what one cell can hold.
func hiddenIn(text, redacted string) (hidden []string) {
	kept := strings.Split(redacted, secrets.Redacted)
	text = strings.TrimPrefix(text, kept[0])
	for i, next := range kept[1:] {
		end := strings.Index(text[min(1, len(text)):], next) + 1
		if i == len(kept)-2 {
			end = len(text) - len(next)
		}
		end = max(0, min(end, len(text)))
		for part := range strings.FieldsFuncSeq(text[:end], func(r rune) bool { return r == '\n' || r == '\t' }) {
			if len(part) >= secrets.MinValueBytes && part != secrets.Redacted {
				hidden = append(hidden, part)
			}
		}
		text = strings.TrimPrefix(text[end:], next)
	}
	return hidden
}
