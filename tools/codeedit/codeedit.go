// Package codeedit serves a person's code editor: a version's files, a search, their changes as bytes, and type errors by place.
package codeedit

import (
	"net/http"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
)

// The limits of the editor.
const (
	MaxTextBytes = 512 << 10
	MaxChanges   = 200
)

// The kinds of File.
const (
	KindText     = "text"
	KindImage    = "image"
	KindDownload = "download"
)

// File is one of a version's.
type File struct {
	Path     string `json:"path"`
	Size     int    `json:"size"`
	Kind     string `json:"kind" enum:"text,image,download" doc:"Only text opens in the editor. A download is not text, or is too large."`
	ReadOnly string `json:"readOnly,omitempty" doc:"Why the file cannot be changed, if it cannot."`
}

// List describes each file, in order.
func List(tree spec.Tree) []File {
	files := make([]File, 0, len(tree))
	for _, name := range tree.Paths() {
		files = append(files, File{Path: name, Size: len(tree[name]), Kind: KindOf(tree[name]), ReadOnly: code.WhyReadOnly(name, tree[name])})
	}
	return files
}

// KindOf says how a file is shown.
func KindOf(content []byte) string {
	isText := code.IsText(content)
	if isText && len(content) <= MaxTextBytes {
		return KindText
	} else if !isText && strings.HasPrefix(http.DetectContentType(content), "image/") {
		return KindImage
	}
	return KindDownload
}
