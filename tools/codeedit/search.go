package codeedit

import (
	"net/http"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
)

// The limits of a search.
const (
	MaxQueryBytes = 200
	MaxMatches    = 300
	bytesBefore   = 24
	bytesAfter    = 120
)

// Place counts lines and columns from 1, and columns in UTF-16 units, as editors and the compiler do.
type Place struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Match is the first on its line.
type Match struct {
	Place
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
}

// Found is the outcome of a search.
type Found struct {
	Matches []Match `json:"matches"`
	More    bool    `json:"more" doc:"There were too many to list."`
}

// Search looks for some text in any letter case, but not in lockfiles or in what the editor does not open.
func Search(tree spec.Tree, query string) (Found, error) {
	found := Found{Matches: []Match{}}
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(query))
	if err != nil || query == "" || len(query) > MaxQueryBytes {
		return found, refusal.New(http.StatusBadRequest, "a search is for 1 to %d bytes of text", MaxQueryBytes)
	}
	for _, name := range tree.Paths() {
		if code.Hidden(name) || KindOf(tree[name]) != KindText {
			continue
		}
		for index, line := range strings.Split(code.Plain(tree[name]), "\n") {
			at := pattern.FindStringIndex(line)
			if at == nil {
				continue
			} else if len(found.Matches) == MaxMatches {
				found.More = true
				return found, nil
			}
			before := line[:at[0]]
			found.Matches = append(found.Matches, Match{
				Place:  Place{name, index + 1, len(utf16.Encode([]rune(before))) + 1},
				Before: strings.TrimLeft(clip.Tail(before, bytesBefore), " \t"), Text: line[at[0]:at[1]], After: clip.Head(line[at[1]:], bytesAfter),
			})
		}
	}
	return found, nil
}
