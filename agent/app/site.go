package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/subagents/offline"
	"github.com/eveable/eveable/subagents/sitewriter"
	"github.com/eveable/eveable/tools/generatesite"
	"github.com/eveable/eveable/tools/unsplash"
)

// siteWriter makes one-page sites.
type siteWriter struct {
	*turn.Turn
	app apps.App
}

// write is the fast path: a spec, and from it the code, which no model writes.
// A redesign passes the earlier source, whose images and repairs are kept.
func (w siteWriter) write(ctx context.Context, brief spec.Brief, earlier session.Source) (change, error) {
	assets, uploads, err := w.siteImages(ctx, earlier)
	if err == nil {
		brief, err = w.Uploads.WithMaterial(ctx, brief)
	}
	if err != nil {
		return change{}, err
	}
	call := journal.Subagent("site_writer", brief.Plan.Brief)
	site, err := journal.Run(ctx, w.Journal, call, func(step *journal.Step) (result journal.Result[spec.Site], err error) {
		if w.HasModel() && brief.Draft == nil {
			redesigned := brief
			redesigned.SiteSoFar = cmp.Or(earlier.Site, brief.SiteSoFar)
			result.Value, err = sitewriter.Write(ctx, w.Caller(ctx, step), redesigned, uploads)
		} else {
			result.Value = offline.Site(brief, uploads)
		}
		return result, err
	})
	if err != nil {
		return change{}, err
	}
	brief.Draft = nil
	if brief.Brand != nil {
		site.Logo = cmp.Or(site.Logo, brief.Brand.Logo)
	}
	made := change{Source: session.Source{Brief: brief, Site: &site}, Summary: "Built the site for " + brief.Plan.Name + "."}
	made, err = w.generate(ctx, made, assets, uploads, earlier.Site != nil)
	return withMaterialNotes(made), err
}

func withMaterialNotes(made change) change {
	if made.Source.Site != nil {
		made.Notes = append(sitewriter.MaterialNotes(made.Source.Brief, *made.Source.Site), made.Notes...)
	}
	return made
}

func (w siteWriter) edit(ctx context.Context, source session.Source) (made change, needsCode bool, err error) {
	assets, uploads, err := w.siteImages(ctx, source)
	if err == nil {
		source.Brief, err = w.Uploads.WithMaterial(ctx, source.Brief)
	}
	if err != nil {
		return made, false, err
	}
	type result = planned[sitewriter.Edited]
	call := journal.Subagent("site_writer", w.Input.Words())
	edited, err := journal.Run(ctx, w.Journal, call, func(step *journal.Step) (journal.Result[result], error) {
		if w.HasModel() {
			return plannedResult(sitewriter.Edit(ctx, w.Caller(ctx, step), source.Brief, *source.Site, w.Request(), uploads))
		}
		return w.editByRules(ctx, source)
	})
	if err != nil || edited.NeedsModel != "" || edited.Value.NeedsCode {
		return change{Declined: edited.NeedsModel}, edited.Value.NeedsCode, err
	}
	source.Site = &edited.Value.Site
	// Facts that the user gives in an edit count as theirs from now on.
	source.Brief.Edits = append(slices.Clone(source.Brief.Edits), w.Input.Words())
	made, err = w.generate(ctx, change{Source: source, Summary: edited.Value.Summary}, assets, uploads, true)
	return withMaterialNotes(made), false, err
}

// siteImages gives the images that a source already has, and every upload that the site may use.
func (w siteWriter) siteImages(ctx context.Context, source session.Source) (assets generatesite.Assets, uploads []spec.Upload, err error) {
	assets, err = AssetsOf(ctx, w.Store, w.Session.ID, source)
	if err != nil {
		return assets, nil, err
	}
	uploads, err = w.Uploads.Originals(ctx)
	earlier := slices.DeleteFunc(assets.Uploads(), func(old spec.Upload) bool {
		return slices.ContainsFunc(uploads, func(upload spec.Upload) bool { return upload.Name == old.Name })
	})
	return assets, append(earlier, uploads...), err
}

// generate is generate_next_app_from_spec. A site that continues the newest version keeps its repairs.
func (w siteWriter) generate(
	ctx context.Context, made change, earlier generatesite.Assets, uploads []spec.Upload, continues bool,
) (change, error) {
	site := *made.Source.Site
	call := journal.Tool("generate_next_app_from_spec", map[string]any{"spec": site})
	return journal.Run(ctx, w.Journal, call, func(step *journal.Step) (result journal.Result[change], err error) {
		assets, notes, err := generatesite.Resolve(ctx, site, earlier, uploads, photosOf(w.Turn))
		if err != nil {
			return result, err
		}
		files, err := generatesite.Generate(site, assets)
		if err != nil {
			return result, err
		}
		stored, err := json.Marshal(assets)
		if err != nil {
			return result, err
		}
		made.Source.Assets, made.Notes = "assets/"+turn.ContentID(stored), notes
		if err := w.Store.Blobs().Put(ctx, w.Session.ID, map[string][]byte{made.Source.Assets: stored}); err != nil {
			return result, err
		}
		made.Source.Generated, err = w.Versions.DraftOverData(ctx, files)
		if err != nil {
			return result, err
		}
		made.Draft = made.Source.Generated
		if continues {
			generated := files
			files, notes, err = w.withRepairs(ctx, toolchainOf(w.Turn, w.app, step), generated)
			if err == nil && !files.Equal(generated) {
				made.Draft, err = w.Versions.DraftOverData(ctx, files)
			}
			made.Notes = append(made.Notes, notes...)
		}
		return journal.Result[change]{Value: made, Output: generatedOutput(files, made.Notes)}, err
	})
}

func generatedOutput(files spec.Tree, notes []string) map[string]any {
	listed := make([]map[string]string, 0, len(files))
	for _, path := range files.Paths() {
		listed = append(listed, map[string]string{"path": path})
	}
	return map[string]any{
		"agent": "app_generator", "status": "generated", "message": fmt.Sprintf("Generated %d files from the spec.", len(files)),
		"files": listed, "notes": append([]string{}, notes...), "workspacePath": "generated-app",
	}
}

func photosOf(in *turn.Turn) *unsplash.Client {
	return unsplash.New(unsplash.Options{AccessKey: in.Config.Unsplash.Key, BaseURL: in.Config.Unsplash.URL})
}
