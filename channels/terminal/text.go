package terminal

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// escapeSequence matches whole sequences, so that a coloured log loses its colours and keeps no "[31m".
var escapeSequence = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)`)

// steers reports whether a terminal would act on a character, or reorder the text around it.
func steers(r rune) bool {
	return (unicode.IsControl(r) && r != '\n' && r != '\t') || (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
}

// Clean leaves only text, line breaks and tabs. All that a model, a log or a server wrote goes through it.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) {
			return -1
		}
		return r
	}, escapeSequence.ReplaceAllString(text, ""))
}

// Line is Clean on one line.
func Line(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }

// WriteJSON writes a value whole, with what a terminal would act on as JSON escapes.
func WriteJSON(to io.Writer, value any) error {
	var encoded, escaped strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if steers(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(to, escaped.String())
	return err
}

var (
	inlineMarkup = regexp.MustCompile("(?s)`[^`]+`|\\*\\*[^*]+\\*\\*")
	hexColour    = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
	listMarker   = regexp.MustCompile(`^ *([-*] |\d+\. )?`)
)

// markdown shows the little Markdown that replies use. The rest reads well as it is.
func (s *Screen) markdown(text string) string {
	lines := strings.Split(strings.TrimSpace(Clean(text)), "\n")
	fenced := false
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		} else if !fenced {
			lines[i] = inlineMarkup.ReplaceAllStringFunc(wrap(line, s.textWidth()), s.inline)
		}
	}
	return strings.Join(lines, "\n")
}

func (s *Screen) inline(marked string) string {
	if marked[0] == '*' {
		return s.paint(bold, strings.Trim(marked, "*"))
	}
	code := strings.Trim(marked, "`")
	if s.colours && hexColour.MatchString(code) {
		rgb, _ := strconv.ParseUint(code[1:], 16, 24)
		return s.paint(fmt.Sprintf("48;2;%d;%d;%d", rgb>>16, rgb>>8&0xff, rgb&0xff), "  ") + " " + code
	}
	return s.paint(cyan, code)
}

// wrap breaks a line between words only, so that an address stays whole. Width 0 leaves it as it is.
func wrap(line string, width int) string {
	if width == 0 || runewidth.StringWidth(line) <= width {
		return line
	}
	marker := listMarker.FindString(line)
	var wrapped strings.Builder
	wrapped.WriteString(marker)
	used := len(marker)
	for i, word := range strings.Fields(line[len(marker):]) {
		size := runewidth.StringWidth(word)
		if i > 0 && used+1+size > width {
			wrapped.WriteString("\n" + strings.Repeat(" ", len(marker)))
			used = len(marker)
		} else if i > 0 {
			wrapped.WriteByte(' ')
			used++
		}
		wrapped.WriteString(word)
		used += size
	}
	return wrapped.String()
}
