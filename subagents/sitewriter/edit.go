package sitewriter

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/namedcolours"
)

//go:embed edit.md
var editInstructions string

var editPrompt = sync.OnceValue(func() string {
	return writePrompt() + "\n" + editInstructions + "\nThe site must still match this schema:\n\n" + model.JSON(model.SchemaOf[spec.Site]())
})

// Edited is the outcome of a request to change a site.
type Edited struct {
	Site    spec.Site
	Summary string
	// NeedsCode says that the spec cannot express the request. Site is then unchanged.
	NeedsCode bool
}

// Patch is a model's answer to a request for a change.
type Patch struct {
	NeedsCode bool     `json:"needsCode"`
	Summary   string   `json:"summary" jsonschema:"minLength=1"`
	Changes   []Change `json:"changes" jsonschema:"maxItems=500"`
	departures
}

// Change is one step of a Patch. Its value is in one of two strings, because providers reject a schema of any type.
type Change struct {
	Op   string `json:"op" jsonschema:"enum=set,enum=insert,enum=remove,enum=move"`
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	Text string `json:"text,omitempty" jsonschema_description:"The new value, if it is a string."`
	JSON string `json:"json,omitempty" jsonschema_description:"The new value as JSON, if it is anything else."`
}

// editTask is an edit's message. What changes least between edits comes first, for providers' caches.
type editTask struct {
	FirstRequest string            `json:"firstRequest"`
	Site         spec.Site         `json:"site"`
	EarlierEdits []string          `json:"earlierEdits,omitempty"`
	Uploads      []listedUpload    `json:"uploads"`
	Material     []spec.Material   `json:"material,omitempty"`
	Brand        *spec.Brand       `json:"brand,omitempty"`
	Request      string            `json:"editRequest"`
	Colours      map[string]string `json:"namedColours,omitempty"`
}

// Edit changes a site by a patch, so that what the request does not touch cannot drift.
func Edit(
	ctx context.Context, caller model.Caller, brief spec.Brief, site spec.Site, request string, uploads []spec.Upload,
) (Edited, error) {
	attached := attach(uploads)
	given := givenIn(ownersWords(brief, request), &site)
	wishes := namedcolours.In(request, site.Palette)
	handoff := editTask{
		FirstRequest: brief.Request, Site: site, EarlierEdits: brief.Edits, Uploads: attached.listed, Request: request, Colours: wishes.Values(),
		Material: brief.Material, Brand: brief.Brand,
	}
	call := model.Request{
		Role:     model.DesignResearch,
		System:   editPrompt(),
		Messages: []model.Message{model.User(model.JSON(handoff), attached.images...)},
	}
	var edited spec.Site
	patch, err := model.Ask(ctx, caller, "site_patch", call, func(patch *Patch) (err error) {
		edited = site
		if patch.NeedsCode {
			return nil
		}
		edited, err = Apply(site, patch.Changes)
		if err != nil {
			return err
		}
		patch.fill(&edited, &site, brief, request)
		given.mark(&edited)
		return errors.Join(wishes.Hold(&edited.Palette), check(edited, slices.Concat(attached.names, site.UploadNames())))
	})
	if err != nil {
		return Edited{}, fmt.Errorf("editing the site: %w", err)
	}
	return Edited{Site: edited, Summary: patch.Summary, NeedsCode: patch.NeedsCode}, nil
}

// Apply makes changes to a site. The result shares nothing with it, so that a failed attempt leaves no trace.
func Apply(site spec.Site, changes []Change) (spec.Site, error) {
	document := []byte(model.JSON(site))
	for i, change := range changes {
		var err error
		document, err = change.applyTo(document)
		if err != nil {
			return site, fmt.Errorf("changes[%d] (%s %s): %w", i, change.Op, change.Path, err)
		}
	}
	edited, err := model.Decode[spec.Site](string(document))
	if err != nil {
		return site, fmt.Errorf("after the changes, the site %w", err)
	}
	return edited, nil
}

// applyTo turns the change into an RFC 6902 operation.
func (c Change) applyTo(document []byte) ([]byte, error) {
	var outline struct{ Sections []struct{ ID string } }
	if err := json.Unmarshal(document, &outline); err != nil {
		return nil, fmt.Errorf("an earlier change broke the sections: %w", err)
	}
	var ids []string
	for _, section := range outline.Sections {
		ids = append(ids, section.ID)
	}
	operation := map[string]any{"op": c.Op}
	if c.Op == "move" {
		from, err := byIndex(c.From, ids)
		if err != nil {
			return nil, err
		}
		operation["from"] = from
		// The destination is counted after the section has left its place.
		if index, err := strconv.Atoi(strings.TrimPrefix(from, "/sections/")); err == nil && index >= 0 && index < len(ids) {
			ids = slices.Delete(ids, index, index+1)
		}
	}
	path, err := byIndex(c.Path, ids)
	if err != nil {
		return nil, err
	}
	operation["path"] = path
	if c.Op == "set" || c.Op == "insert" {
		operation["op"], operation["value"] = "add", c.Text
		if _, err := strconv.Atoi(path[strings.LastIndex(path, "/")+1:]); err == nil && c.Op == "set" {
			operation["op"] = "replace"
		}
		if c.JSON != "" {
			if !json.Valid([]byte(c.JSON)) {
				return nil, errors.New("json does not hold valid JSON")
			}
			operation["value"] = json.RawMessage(c.JSON)
		}
	}
	patch, err := jsonpatch.DecodePatch([]byte(model.JSON([]any{operation})))
	if err != nil {
		return nil, errs.While("reading the patch", err)
	}
	// So that a first item or image can be added where the field is still absent.
	patched, err := patch.ApplyWithOptions(document, &jsonpatch.ApplyOptions{EnsurePathExistsOnAdd: true})
	return patched, errs.While("applying the patch", err)
}

// byIndex replaces the section id in a path with that section's index.
func byIndex(path string, ids []string) (string, error) {
	parts := strings.Split(path, "/")
	if len(parts) < 2 || parts[0] != "" || parts[1] == "" {
		return "", fmt.Errorf("the path %q must start with / and a field", path)
	}
	for _, part := range parts {
		// A list would be padded up to any index.
		if index, err := strconv.Atoi(part); err == nil && index > spec.MaxSectionItems {
			return "", fmt.Errorf("no list has an index %d", index)
		}
	}
	if len(parts) > 2 && parts[1] == "sections" && parts[2] != "-" {
		index := slices.Index(ids, parts[2])
		if index < 0 {
			return "", fmt.Errorf("no section has the id %q; there are %q", parts[2], ids)
		}
		parts[2] = strconv.Itoa(index)
	}
	return strings.Join(parts, "/"), nil
}
