// Package sheet reads CSV as people and spreadsheets save it, and writes CSV that is safe to open in one.
//
// It does without encoding/csv, which cannot tell no value from an empty text, and rewrites line ends inside values.
package sheet

import (
	"bufio"
	"io"
	"regexp"
	"strings"
)

// noValue marks a row of which every cell has no value, since an empty row is skipped.
const noValue = `\N`

// fence stands around a table that was copied from a chat.
const fence = "```"

var (
	// A value that has the guarding apostrophe already gets another, so that reading can always take one off.
	formula = regexp.MustCompile(`^'*(?:[\t\r]|\s*[-=+@＝＋－＠])`)
	sum     = regexp.MustCompile(`(?i)^(?:(?:grand )?totals?|totale|totaal|sum|summe|gesamt|итого|合計|合计):?$`)
	number  = regexp.MustCompile(`^-\d+(?:\.\d+)?(?:e[-+]?\d+)?$`)
)

// NamesSum reports whether a cell calls its row a total.
func NamesSum(text string) bool { return len(text) <= len("grand totals:") && sum.MatchString(text) }

func guarded(text string) bool {
	if text == "" || text[0] >= 'A' && text[0] <= 'z' || text[0] >= '0' && text[0] <= '9' {
		return false // which spares nearly every value the patterns
	}
	return formula.MatchString(text) && !number.MatchString(text)
}

// Writer writes UTF-8 with the mark by which Excel knows it.
type Writer struct{ out *bufio.Writer }

// NewWriter holds the first 64 KiB back, so that an early failure has sent nothing.
func NewWriter(to io.Writer) Writer {
	out := bufio.NewWriterSize(to, 64<<10)
	_, _ = out.WriteString("\ufeff") // A writer that has failed goes on failing, so only a row's last write is checked.
	return Writer{out}
}

// Write adds a row. A nil cell has no value.
func (w Writer) Write(cells [][]byte) error {
	blank := true
	for i, cell := range cells {
		if i > 0 {
			_ = w.out.WriteByte(',')
		}
		if cell == nil {
			continue
		}
		text := string(cell)
		if guarded(text) {
			text = "'" + text
		}
		misread := text == "" || text == noValue || blank && (NamesSum(text) || strings.HasPrefix(text, fence))
		if misread || strings.ContainsAny(text, "\",;|\t\r\n") || strings.TrimSpace(text) != text {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		blank = blank && len(cell) == 0
		_, _ = w.out.WriteString(text)
	}
	if blank { // in a column beyond the last
		_, _ = w.out.WriteString("," + noValue)
	}
	_, err := w.out.WriteString("\r\n")
	return err
}

// Flush ends the file.
func (w Writer) Flush() error { return w.out.Flush() }
