package onpage

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/origin"
)

const cannotRewrite = "This is written in a way that cannot be changed safely from here. Ask for it in the chat."

// codeTarget is a place in the source. To a client it is one opaque word.
type codeTarget struct {
	Words   *origin.Words   `json:",omitempty"`
	Spoken  []origin.Words  `json:",omitempty"`
	Picture *origin.Picture `json:",omitempty"`
}

func (t codeTarget) String() string {
	encoded, _ := json.Marshal(t) // It holds only text and numbers.
	return base64.RawURLEncoding.EncodeToString(encoded)
}

// codeDraft collects edits to source files.
type codeDraft struct {
	Version
	// strings are keyed by Words with no range.
	strings  map[origin.Words]splices
	renames  []rename
	pictures []newPicture
}

type rename struct {
	origin.Words
	spec.Rename
}

type newPicture struct {
	origin.Picture
	upload spec.Upload
	alt    string
}

func (p newPicture) address() string { return "/uploads/" + p.upload.Name }

func (c *codeDraft) apply(edit Edit, picture *spec.Upload) (told string, err error) {
	var target codeTarget
	encoded, _ := base64.RawURLEncoding.DecodeString(edit.Target) // What is not JSON is refused next.
	switch err := json.Unmarshal(encoded, &target); {
	case err != nil:
	case edit.Op == OpText && target.Words != nil && edit.Text == "":
		return "", refuse("These words cannot be left empty. To take them away, ask in the chat.")
	case edit.Op == OpText && target.Words != nil:
		for _, spoken := range target.Spoken {
			if _, err := c.reword(spoken, edit.Text); err != nil {
				return "", err
			}
		}
		old, err := c.reword(*target.Words, edit.Text)
		c.renames = slices.DeleteFunc(c.renames, func(earlier rename) bool { return earlier.Words == *target.Words })
		c.renames = append(c.renames, rename{*target.Words, spec.Rename{From: old, To: edit.Text}})
		return "Changed " + quoted(old) + " to " + quoted(edit.Text), err
	case edit.Op == OpPicture && target.Picture != nil:
		return "Changed a picture", c.replace(*target.Picture, picture, edit.Text)
	case edit.Op != OpText && edit.Op != OpPicture:
		return "", refuse("Only the sections and items of a site can be added, moved or removed here. Ask for it in the chat.")
	}
	return "", errNoTarget
}

func (c *codeDraft) reword(words origin.Words, text string) (old string, _ error) {
	whole, found := c.source().Text(words)
	if !found {
		return "", errNoTarget
	}
	key := origin.Words{File: words.File, Number: words.Number}
	c.strings[key] = c.strings[key].with(splice{words.Start, words.End, text})
	return whole[words.Start:words.End], nil
}

func (c *codeDraft) replace(place origin.Picture, upload *spec.Upload, alt string) error {
	if place.Alt != nil {
		if _, err := c.reword(*place.Alt, alt); err != nil {
			return err
		}
	}
	earlier := slices.IndexFunc(c.pictures, func(other newPicture) bool { return reflect.DeepEqual(other.Picture, place) })
	if upload == nil {
		if earlier >= 0 {
			c.pictures[earlier].alt = alt
		}
		return nil
	} else if earlier >= 0 {
		c.pictures = slices.Delete(c.pictures, earlier, earlier+1)
	}
	picture := newPicture{place, *upload, alt}
	c.pictures = append(c.pictures, picture)
	for _, source := range place.Sources {
		if _, err := c.reword(source, picture.address()); err != nil {
			return err
		}
	}
	return nil
}

func (c *codeDraft) finish(made *handedit.Edit) (files spec.Tree, err error) {
	files = maps.Clone(c.Files)
	for words, changes := range c.strings {
		made.Files[words.File] = c.Files[words.File] // It may be changed back.
		if whole, _ := c.source().Text(words); changes.in(whole) != whole {
			files[words.File], err = origin.Reword(files[words.File], words, changes.in(whole))
			if err != nil {
				return nil, refuse(cannotRewrite)
			}
		}
	}
	// A new prop renumbers the elements after it.
	slices.SortStableFunc(c.pictures, func(a, b newPicture) int { return cmp.Compare(b.Element, a.Element) })
	for _, picture := range c.pictures {
		if err := c.put(files, picture); err != nil {
			return nil, err
		}
	}
	for _, one := range c.renames {
		if one.From != one.To {
			made.Renamed, made.Typed = append(made.Renamed, one.Rename), append(made.Typed, one.To)
		}
	}
	return files, nil
}

func (c *codeDraft) put(files spec.Tree, picture newPicture) (err error) {
	old := picture.Address
	if len(picture.Sources) > 0 {
		old, _ = c.source().Text(picture.Sources[0])
	} else {
		files[picture.File], err = picture.Put(files[picture.File], picture.address(), picture.alt)
	}
	if err != nil {
		return refuse(cannotRewrite)
	}
	// A picture that was replaced should not stay published.
	if strings.HasPrefix(old, "/") && !slices.ContainsFunc(files.Paths(), func(name string) bool {
		return bytes.Contains(files[name], []byte(path.Base(old)))
	}) {
		delete(files, "public"+old)
	}
	if len(picture.upload.Data) > 0 {
		var ready spec.Upload
		ready, err = photo.ForTheWeb(picture.upload)
		files["public"+picture.address()] = ready.Data
	}
	return err
}
