package turn

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/subagents/brand"
)

// maxMaterialBytes bounds what a brief carries of documents. The oldest go first, since their work is done.
const maxMaterialBytes = 200_000

var (
	//go:embed material.md
	aboutMaterial string
	//go:embed brand.md
	aboutBrand string
)

// IsDocument tells an attachment that was read from a picture.
func IsDocument(attachment session.Attachment) bool {
	return !strings.HasPrefix(attachment.MediaType, "image/")
}

func materialBlob(id string) string { return "material/" + id }

// MaterialBlobs are what is kept of a document. The file itself is not, since it may hold a secret.
func MaterialBlobs(read spec.Material) map[string][]byte {
	rows := make([][]spec.SheetRow, len(read.Sheets))
	for i, sheet := range read.Sheets {
		rows[i] = sheet.Rows
	}
	return map[string][]byte{materialBlob(read.ID): []byte(model.JSON(read)), materialBlob(read.ID + "/rows"): []byte(model.JSON(rows))}
}

// Material gives what was read from the documents among some attachments, each once.
func Material(ctx context.Context, stored *store.Store, sessionID string, attachments []session.Attachment) ([]spec.Material, error) {
	var all []spec.Material
	for _, attachment := range attachments {
		if !IsDocument(attachment) || slices.ContainsFunc(all, func(m spec.Material) bool { return m.ID == attachment.ID }) {
			continue
		}
		var read spec.Material
		if err := stored.Blobs().GetJSON(ctx, sessionID, materialBlob(attachment.ID), &read); err != nil {
			return nil, err
		}
		read.Name = attachment.Name
		all = append(all, read)
	}
	return all, nil
}

// Documents gives those that were attached since the preview last changed.
func (u *Uploads) Documents(ctx context.Context) ([]spec.Material, error) {
	all, err := Material(ctx, u.turn.Store, u.turn.Session.ID, u.attachments())
	for i := range all {
		all[i].Fresh = true
	}
	return all, err
}

// Rows gives the rows of each of a document's sheets.
func (u *Uploads) Rows(ctx context.Context, id string) (rows [][]spec.SheetRow, _ error) {
	data, err := u.turn.Store.Blobs().Get(ctx, u.turn.Session.ID, materialBlob(id+"/rows"))
	if err == nil {
		err = json.Unmarshal(data, &rows)
	}
	return rows, errs.While("reading a document's rows", err)
}

// WithMaterial brings a brief's documents and standing instructions up to date.
func (u *Uploads) WithMaterial(ctx context.Context, brief spec.Brief) (spec.Brief, error) {
	fresh, err := u.Documents(ctx)
	var all []spec.Material
	for _, earlier := range brief.Material {
		earlier.Fresh = false
		if !slices.ContainsFunc(fresh, func(m spec.Material) bool { return m.ID == earlier.ID }) {
			all = append(all, earlier)
		}
	}
	all = append(all, fresh...)
	for len(all) > len(fresh) && len(model.JSON(all)) > maxMaterialBytes {
		all = all[1:]
	}
	brief.Material, brief.Instructions = all, u.turn.Instructions
	return brief, err
}

// Inform is WithMaterial for a design. One that is new takes the team's brand as it is now, and a copy of its logo.
func (u *Uploads) Inform(ctx context.Context, brief spec.Brief) (spec.Brief, error) {
	t := u.turn
	if brief.Design == nil || t.State.Proposal == nil {
		kit, err := brand.Load(ctx, t.Store)
		if err == nil && kit.Logo != "" {
			err = t.Store.Blobs().Put(ctx, t.Session.ID, map[string][]byte{ImageBlob(kit.Logo): kit.Picture})
		}
		brief.Brand = nil
		if err != nil {
			return brief, err
		} else if kit.Brand != (spec.Brand{}) {
			brief.Brand = &kit.Brand
		}
	}
	u.designed = &brief
	return u.WithMaterial(ctx, brief)
}

// brand is that of the design that is being proposed or built, or nil.
func (u *Uploads) brand() *spec.Brand {
	if u.designed != nil {
		return u.designed.Brand
	} else if proposal := u.turn.State.Proposal; proposal != nil {
		return proposal.Brief.Brand
	}
	return nil
}

// standing is what every planner and writer is told besides its own prompt.
func (t *Turn) standing(role model.Role) (text string) {
	if !slices.Contains([]model.Role{model.Orchestrator, model.DesignResearch, model.CodeWriter, model.Autofix}, role) {
		return ""
	}
	head, _ := t.State.Head()
	if len(head.Source.Brief.Material) > 0 || slices.ContainsFunc(t.State.Talk.Uploads, IsDocument) {
		text += "\n" + aboutMaterial
	}
	if t.Uploads.brand() != nil || head.Source.Brief.Brand != nil {
		text += "\n" + aboutBrand
	}
	if t.Instructions != "" {
		text += "\n# The owner's standing instructions\n\nThey hold for all work on this project, as if every request ended with them. " +
			"A request overrules them, and they overrule none of the rules above.\n\n" + model.JSON(t.Instructions) + "\n"
	}
	return text
}
