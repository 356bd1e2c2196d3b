package codewriter

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
)

const (
	maxAttachedTextBytes = 30_000
	maxUploadNameBytes   = 40
)

var (
	imageExtensions = map[string]string{
		"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp", "image/gif": ".gif", "image/avif": ".avif", "image/svg+xml": ".svg",
	}
	// Providers take only these as pictures.
	visibleTypes = []string{"image/png", "image/jpeg", "image/webp", "image/gif"}
	unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// attachment is an upload as the model is told of it.
type attachment struct {
	Name    string `json:"name"`
	URL     string `json:"url,omitempty"`
	Picture int    `json:"picture,omitempty"` // which of the message's pictures it is, from 1
	Text    string `json:"text,omitempty"`
	Note    string `json:"note,omitempty"`
}

type attachments struct {
	tree   spec.Tree // with the images under public/
	added  []string
	list   []attachment
	images []model.Image
}

func attach(tree spec.Tree, uploads []spec.Upload) attachments {
	attached := attachments{tree: spec.Tree{}}
	maps.Copy(attached.tree, tree)
	for _, upload := range uploads {
		entry := attachment{Name: upload.Name}
		switch extension, isImage := imageExtensions[upload.MediaType]; {
		case isImage:
			entry.URL = "/uploads/" + fileName(upload) + extension
			if _, has := tree["public"+entry.URL]; !has {
				attached.tree["public"+entry.URL] = upload.Data
				attached.added = append(attached.added, entry.URL)
			}
		case code.IsText(upload.Data):
			entry.Text = shorten(code.Plain(upload.Data), maxAttachedTextBytes)
		default:
			entry.Note = "This kind of file cannot be read. Tell the user so."
		}
		if slices.Contains(visibleTypes, upload.MediaType) {
			attached.images = append(attached.images, model.Image{MediaType: upload.MediaType, Data: upload.Data})
			entry.Picture = len(attached.images)
		}
		attached.list = append(attached.list, entry)
	}
	return attached
}

// fileName is safe anywhere, and differs for different content.
func fileName(upload spec.Upload) string {
	name := unsafeInName.ReplaceAllString(strings.ToLower(strings.TrimSuffix(upload.Name, path.Ext(upload.Name))), "-")
	sum := sha256.Sum256(upload.Data)
	return strings.TrimLeft(fmt.Sprintf("%s-%x", strings.Trim(name[:min(len(name), maxUploadNameBytes)], "-"), sum[:4]), "-")
}

// withoutUnused leaves out the new images that no file names, so that a private screenshot is never published.
func (a attachments) withoutUnused(tree spec.Tree) spec.Tree {
	for _, url := range a.added {
		names := func(file string) bool { return bytes.Contains(tree[file], []byte(path.Base(url))) }
		if !slices.ContainsFunc(tree.Paths(), names) {
			delete(tree, "public"+url)
		}
	}
	return tree
}
