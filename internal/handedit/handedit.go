// Package handedit is a change that a person made without a model, and how it joins what others changed meanwhile.
package handedit

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/merge"
	"github.com/eveable/eveable/internal/spec"
)

// Content is what an edit sets.
type Content struct {
	// Files are those that changed. Nil deletes one.
	Files map[string][]byte `json:"files,omitempty"`
	// Site is a site's whole spec.
	Site *spec.Site `json:"site,omitempty"`
}

// Edit is stored until its turn comes, and for a retry.
type Edit struct {
	// Base is the version that the person was looking at.
	Base int `json:"base"`
	// After is the input of an earlier save on the same Base, which this one goes on from.
	After   string            `json:"after,omitempty"`
	Summary string            `json:"summary"`
	Files   map[string][]byte `json:"files,omitempty"`
	Site    *spec.Site        `json:"site,omitempty"`
	// Uploads are pictures that Site names.
	Uploads []spec.Upload `json:"uploads,omitempty"`
	// Design replaces the brief's, so that later changes keep to it.
	Design *spec.DesignSpec `json:"design,omitempty"`
	// Packages are those of the starter's that Files begin to use.
	Packages []string `json:"packages,omitempty"`
	// Typed are the person's own words on a site, which are never again taken for placeholders.
	Typed []string `json:"typed,omitempty"`
	// Renamed are words of an app that were changed, which its checks may still look for.
	Renamed []spec.Rename `json:"renamed,omitempty"`
	// Outdated are the requirements that ask for a look which the edit replaces.
	Outdated []spec.Requirement `json:"outdated,omitempty"`
	// Earlier is all that the saves up to After had set.
	Earlier Content `json:"earlier,omitzero"`
}

// stored has the uploads' bytes, which their own JSON leaves out.
type stored struct {
	Edit
	Pictures [][]byte `json:"pictures,omitempty"`
}

// Encode gives what Decode reads.
func (e Edit) Encode() ([]byte, error) {
	whole := stored{Edit: e}
	for _, upload := range e.Uploads {
		whole.Pictures = append(whole.Pictures, upload.Data)
	}
	return json.Marshal(whole)
}

// Decode reads what Encode gave.
func Decode(encoded []byte) (Edit, error) {
	var whole stored
	err := json.Unmarshal(encoded, &whole)
	for i, picture := range whole.Pictures {
		whole.Uploads[i].Data = picture
	}
	return whole.Edit, errs.While("reading a saved change", err)
}

// Follow makes the edit go on from an earlier one.
func (e *Edit) Follow(earlier Edit) {
	e.Earlier = Content{Files: map[string][]byte{}, Site: earlier.Earlier.Site}
	maps.Copy(e.Earlier.Files, earlier.Earlier.Files)
	maps.Copy(e.Earlier.Files, earlier.Files)
	if earlier.Site != nil {
		e.Earlier.Site = earlier.Site
	}
}

// Applied is files with changes made to them.
func Applied(files spec.Tree, changes map[string][]byte) spec.Tree {
	files = maps.Clone(files)
	for name, content := range changes {
		files[name] = content
		if content == nil {
			delete(files, name)
		}
	}
	return files
}

// MergeFiles makes to newest the changes that were made to seen. Where both changed the same words the person's win,
// and contested names the file.
func MergeFiles(seen spec.Tree, changes map[string][]byte, newest spec.Tree) (merged spec.Tree, contested []string) {
	joined := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		base, mine, theirs := seen[name], changes[name], newest[name]
		switch {
		case same(base, mine):
		case same(base, theirs), same(mine, theirs):
			joined[name] = mine
		case isText(base) && isText(mine) && isText(theirs):
			text, clean := merge.Text(string(base), string(mine), string(theirs))
			joined[name] = append([]byte{}, text...)
			if !clean {
				contested = append(contested, name)
			}
		default:
			joined[name], contested = mine, append(contested, name)
		}
	}
	return Applied(newest, joined), contested
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func isText(content []byte) bool { return content != nil && utf8.Valid(content) }
