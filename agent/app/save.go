package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/generatesite"
)

// StoredEdit reads the edit that a CommandSave names.
func StoredEdit(ctx context.Context, database *store.Store, sessionID string, command session.Command) (edit handedit.Edit, err error) {
	stored, err := database.Blobs().Get(ctx, sessionID, command.Edit)
	if err != nil {
		return edit, err
	}
	return handedit.Decode(stored)
}

// save makes a version of a change that a person made by hand, on top of whatever came since they began it.
func (p Pipeline) save(ctx context.Context, command session.Command) error {
	t := p.Turn
	edit, err := StoredEdit(ctx, t.Store, t.Session.ID, command)
	if err != nil {
		return err
	}
	// Whoever edits a version that never reached the preview is mending it.
	earlier, err := startFromSeen(ctx, t, edit.After != "" || edit.Base > t.State.Preview.Version)
	if err != nil {
		return err
	}
	s := saver{siteWriter: siteWriter{t, p.Sandbox.App}, edit: edit}
	s.base, _ = t.State.Version(edit.Base)
	s.head, _ = t.State.Head()
	made, err := s.draft(ctx)
	if err != nil {
		return err
	}
	made.ByHand = true
	return p.land(ctx, made, earlier)
}

type saver struct {
	siteWriter
	edit       handedit.Edit
	base, head session.Version
}

func (s saver) draft(ctx context.Context) (made change, err error) {
	made = change{Draft: s.head.Commit, Source: s.head.Source, Summary: s.edit.Summary}
	if brief := &made.Source.Brief; s.edit.Design != nil && brief.Design != nil {
		design := *brief.Design
		design.DesignSpec, brief.Design = *s.edit.Design, &design
	}
	listed := made.Source.Brief.Requirements
	kept := slices.DeleteFunc(slices.Clone(listed), func(r spec.Requirement) bool { return slices.Contains(s.edit.Outdated, r) })
	made.Source.Brief.Requirements, made.Notes = kept, dropped(listed, kept)
	made.Source.Renamed = slices.Concat(made.Source.Renamed, s.edit.Renamed)
	if s.edit.Site != nil && s.head.Source.Site != nil {
		made, err = s.withSite(ctx, made)
		if err != nil || len(s.edit.Files) == 0 {
			return made, err
		}
	}
	call := journal.Tool("save_changes", map[string]any{"base": s.edit.Base})
	return journal.Run(ctx, s.Journal, call, func(step *journal.Step) (journal.Result[change], error) {
		made, err := s.withFiles(ctx, step, made)
		return journal.Result[change]{Value: made, Output: map[string]string{"status": "merged"}}, err
	})
}

func (s saver) seenSite() spec.Site { return *cmp.Or(s.edit.Earlier.Site, s.base.Source.Site) }

func (s saver) withSite(ctx context.Context, made change) (change, error) {
	site, clean, err := handedit.MergeSite(s.seenSite(), *s.edit.Site, *s.head.Source.Site)
	if err != nil {
		return made, err
	}
	assets, uploads, err := s.siteImages(ctx, s.head.Source)
	if err != nil {
		return made, err
	}
	made.Source.Site = &site
	if len(s.edit.Typed) > 0 {
		made.Source.Brief.Edits = append(slices.Clone(made.Source.Brief.Edits), "Typed on the page:\n"+strings.Join(s.edit.Typed, "\n"))
	}
	made, err = s.generate(ctx, made, assets, append(uploads, s.edit.Uploads...), true)
	if !clean {
		made.Notes = append(made.Notes, s.contested("the page"))
	}
	return made, err
}

func (s saver) withFiles(ctx context.Context, step *journal.Step, made change) (change, error) {
	seen, changes, err := s.changedFiles(ctx)
	if err != nil {
		return made, err
	}
	newest, err := s.Versions.Files(ctx, made.Draft)
	if err != nil {
		return made, err
	}
	files, contested := handedit.MergeFiles(seen, changes, newest)
	for _, name := range contested {
		made.Notes = append(made.Notes, s.contested("`"+name+"`"))
	}
	draft, toolchain := code.NewDraft(newest), toolchainOf(s.Turn, s.app, step)
	if err := draft.AdoptWith(ctx, toolchain, files, s.edit.Packages...); err != nil {
		return made, err
	}
	if made.Source.Site == nil {
		made.Broken, err = draft.Complete(ctx, toolchain)
	}
	if err != nil {
		return made, err
	}
	made.Notes = append(made.Notes, draft.Notes()...)
	made.Draft, err = draftOfCode(ctx, s.Turn, draft.Tree())
	return made, err
}

// changedFiles gives the files that the person saw, and their changes. If a site has meanwhile become code, so does its edit.
func (s saver) changedFiles(ctx context.Context) (seen spec.Tree, changes map[string][]byte, err error) {
	if s.edit.Site == nil || s.head.Source.Site != nil {
		seen, err = s.Versions.Files(ctx, s.base.Commit)
		return handedit.Applied(seen, s.edit.Earlier.Files), s.edit.Files, err
	}
	assets, uploads, err := s.siteImages(ctx, s.base.Source)
	if err == nil {
		assets, _, err = generatesite.Resolve(ctx, *s.edit.Site, assets, append(uploads, s.edit.Uploads...), photosOf(s.Turn))
	}
	if err != nil {
		return nil, nil, err
	}
	seen, errBefore := generatesite.Generate(s.seenSite(), assets)
	after, err := generatesite.Generate(*s.edit.Site, assets)
	changes = map[string][]byte{}
	for _, name := range after.Changed(seen) {
		if after[name] != nil { // The code may have come to need a block that the spec has dropped.
			changes[name] = after[name]
		}
	}
	return seen, changes, errors.Join(errBefore, err)
}

func (s saver) contested(what string) string {
	return fmt.Sprintf("The same part of %s was changed while you were editing. Yours was kept, and the other is in version %d.",
		what, s.head.Number)
}

// EditBlob is where an edit waits for its turn.
func EditBlob(encoded []byte) string { return "edit/" + turn.ContentID(encoded) }
