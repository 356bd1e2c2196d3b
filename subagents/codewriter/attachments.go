package codewriter

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/slug"
	"github.com/eveable/eveable/internal/spec"
)

const (
	maxUploadNameBytes = 40
	maxPictures        = 8
)

// attachment is an upload as the model is told of it.
type attachment struct {
	Name    string `json:"name"`
	URL     string `json:"url,omitempty"`
	Picture int    `json:"picture,omitempty"` // which of the message's pictures it is, from 1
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
		ready, err := photo.ForTheWeb(upload)
		if err != nil {
			entry.Note = "It cannot be used: " + err.Error() + ". Tell the user so."
			attached.list = append(attached.list, entry)
			continue
		}
		entry.URL = "/uploads/" + fileName(upload) + photo.Extensions[ready.MediaType]
		if _, has := tree["public"+entry.URL]; !has {
			attached.tree["public"+entry.URL] = ready.Data
			attached.added = append(attached.added, entry.URL)
		}
		if photo.Visible(ready) && len(attached.images) < maxPictures {
			attached.images = append(attached.images, model.Image{MediaType: ready.MediaType, Data: ready.Data})
			entry.Picture = len(attached.images)
		}
		attached.list = append(attached.list, entry)
	}
	return attached
}

// fileName is safe anywhere, and differs for different content.
func fileName(upload spec.Upload) string {
	name := slug.Of(strings.TrimSuffix(upload.Name, path.Ext(upload.Name)), maxUploadNameBytes)
	sum := sha256.Sum256(upload.Data)
	return strings.TrimLeft(fmt.Sprintf("%s-%x", name, sum[:4]), "-")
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
