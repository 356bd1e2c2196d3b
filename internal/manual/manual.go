// Package manual finds the passages of the docs that bear on a question.
package manual

import (
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/eveable/eveable/docs"
)

const (
	// plainPage is written for owners who do not code, so its passages can be quoted to them as they are.
	plainPage = "guides/questions.md"
	// maxPassageBytes is where a long section is cut, between two lines.
	maxPassageBytes = 1500
)

// Passage is a section of a page, or a part of a long one.
type Passage struct {
	Page    string `json:"page"`
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

var (
	heading = regexp.MustCompile(`^#{1,3} +(.+)`)
	// Such a link leads nowhere outside the repository.
	linkToPage = regexp.MustCompile(`!?\[([^\]]*)\]\([^):]*\)`)

	whole = sync.OnceValue(func() *index { return newIndex(read(docs.Manual)) })
)

// Search gives up to limit passages, the best first.
func Search(question string, limit int) []Passage {
	var found []Passage
	for _, hit := range whole().search(question) {
		if len(found) == limit {
			break
		}
		found = append(found, hit.Passage)
	}
	return found
}

// Answer gives the passage in plain words that answers a question, unless none is likely to.
func Answer(question string) (Passage, bool) {
	if len(terms(question)) == 0 { // as in "What can you do?"
		question = "help"
	}
	for _, hit := range whole().search(question) {
		if hit.Page == plainPage && hit.answers() {
			return hit.Passage, true
		}
	}
	return Passage{}, false
}

func read(pages fs.FS) (passages []Passage) {
	_ = fs.WalkDir(pages, ".", func(page string, _ fs.DirEntry, _ error) error {
		if text, err := fs.ReadFile(pages, page); err == nil { // Of what is embedded, only a folder cannot be read.
			passages = append(passages, split(page, string(text))...)
		}
		return nil
	})
	return passages
}

func split(page, text string) (passages []Passage) {
	open, fenced := Passage{Page: page}, false
	end := func() {
		if text := strings.TrimSpace(linkToPage.ReplaceAllString(open.Text, "$1")); text != "" {
			passages = append(passages, Passage{page, open.Heading, text})
		}
		open.Text = ""
	}
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		if title := heading.FindStringSubmatch(line); title != nil && !fenced {
			end()
			open.Heading = title[1]
			continue
		}
		if !fenced && len(open.Text)+len(line) > maxPassageBytes {
			end()
		}
		open.Text, fenced = open.Text+line, fenced != strings.HasPrefix(line, "```")
	}
	end()
	return passages
}
