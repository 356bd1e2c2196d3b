package origin

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/syntax"
)

// orAddress finds a background, whose address is part of a class or a style sheet.
func (s search) orAddress(found Found, address string) Found {
	var places []Found
	inURL := regexp.MustCompile(`url\(\s*\\?["']?` + regexp.QuoteMeta(strings.ToValidUTF8(address, "")) + `\\?["']?\s*\)`)
	for _, name := range s.filesOf(s.page) {
		source := s.files[name]
		if at := inURL.FindIndex(source); at != nil && !isData(name) {
			line := 1 + bytes.Count(source[:at[0]], []byte("\n"))
			place := Found{File: name, Line: line, Picture: &Picture{File: name, Address: address}}
			places = append(places, slices.Repeat([]Found{place}, bytes.Count(source, []byte(address)))...)
		}
	}
	if len(places) == 1 {
		return places[0]
	}
	found.Several = len(places) > 1
	return found
}

// isData reports whether a file's strings reach a page only by way of the database.
func isData(name string) bool {
	return strings.HasPrefix(name, "db/") || strings.Contains(path.Base(name), "seed")
}

var (
	labelKey = regexp.MustCompile(`^(header|label|title|heading|message|error|description|placeholder)$`)
	sentence = regexp.MustCompile(`^\P{Ll}.* .*[.!?…]$`)
)

// orMessage finds words that reach the page in a way that the sketch does not follow, as a form's errors and a table's headings do.
// They must read as a label or a sentence, be written once in all that the page imports, and show nowhere else.
func (s search) orMessage(found Found) Found {
	run := s.clicked.Text
	var labels, others []spot
	for _, name := range s.filesOf(s.page) {
		file := s.project[name]
		if file == nil || isData(name) {
			continue
		}
		for parent := range file.Body.All() {
			for i, node := range parent.Kids {
				if node.Kind != syntax.String || node.Text != strings.TrimSpace(run) {
					continue
				}
				labelled := parent.Kind == syntax.Property && i == 1 && labelKey.MatchString(parent.Kids[0].Text) && !s.relied[node]
				compared := parent.Kind == syntax.Switch || parent.Kind == syntax.Binary && strings.Contains(parent.Text, "=")
				if labelled || sentence.MatchString(node.Text) && !compared && parent.Kind != syntax.Template {
					labels = append(labels, spot{file, node})
				} else if compared {
					others = append(others, spot{file, node})
				}
			}
		}
	}
	labels = slices.DeleteFunc(labels, func(at spot) bool {
		return slices.ContainsFunc(s.page.texts, func(piece *text) bool { return piece.words != nil && piece.words.at == at })
	})
	found.Several = len(labels) > 1
	if len(labels) == 1 {
		from, to := unsqueezed(run, 0, len(squeeze(run)))
		found.Before, found.After, found.Relied = run[:from], run[to:], len(others) > 0
		s.settle(&found, labels[0], 0, len(squeeze(run)))
	}
	return found
}
