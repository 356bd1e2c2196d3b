package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/eveable/eveable/agent/onpage"
	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/tables"
	"github.com/eveable/eveable/tools/console"
	"github.com/eveable/eveable/tools/generatesite"
	"github.com/eveable/eveable/tools/origin"
	"github.com/eveable/eveable/tools/stillpage"
)

// PageEdits are made in order.
type PageEdits struct {
	Edits []onpage.Edit `json:"edits"`
	After string        `json:"after,omitempty" doc:"The inputId of an earlier save of the same version. The edits then begin with that save's."`
}

// SamplePage has a section of each kind, whose id is the kind.
type SamplePage struct {
	HTML string `json:"html"`
}

type locating struct {
	VersionPath
	Body origin.Element
}

type pageEditing struct {
	VersionPath
	Body PageEdits
}

func (p VersionPath) versionNumber() int { return p.Number }

const editedPath = "/sessions/{id}/versions/{version}"

var editRoutes = []Route{
	JSON("GET "+editedPath+"/editable", "describeEditable", "Describe a version's theme and sections, and what they can become",
		ofEdited(func(_ *Call, version onpage.Version, _ VersionPath) (onpage.Editable, error) {
			return version.Editable(), nil
		})),
	JSON("GET "+editedPath+"/editable/samples", "drawSamples", "Draw a new section of each kind in a site's theme", ofEdited(drawSamples)),
	JSON("POST "+editedPath+"/locate", "locateElement", "Find where an element of a page comes from",
		ofEdited(func(call *Call, version onpage.Version, in locating) (onpage.Place, error) {
			return version.Locate(call.Context(), in.Body, call.searchPreview), nil
		})),
	JSON("POST "+editedPath+"/edits/try", "tryEdits", "Say what some edits would give, and save nothing",
		ofEdited(func(_ *Call, version onpage.Version, in pageEditing) (onpage.Trial, error) {
			return version.Try(in.Body.Edits)
		})),
	JSON("POST "+editedPath+"/edits", "saveEdits", "Save edits of words, pictures, the theme and sections as a version, with no model",
		ofEdited(saveEdits)),
}

// ofEdited makes a handler of one that has the version's files.
func ofEdited[In interface{ versionNumber() int }, Out any](handle func(*Call, onpage.Version, In) (Out, error),
) func(*Call, In) (Out, error) {
	return func(call *Call, in In) (none Out, _ error) {
		version, files, err := call.Agent.Project(call.Session.ID).Files(call.Context(), in.versionNumber())
		if err != nil {
			return none, err
		}
		return handle(call, onpage.Version{Version: version, Files: files}, in)
	}
}

func drawSamples(call *Call, version onpage.Version, _ VersionPath) (SamplePage, error) {
	site, err := version.Samples()
	if err != nil {
		return SamplePage{}, err
	}
	page, err := stillpage.Site(call.Context(), call.Agent.Provider, site, generatesite.Assets{})
	return SamplePage{string(page)}, err
}

func saveEdits(call *Call, version onpage.Version, in pageEditing) (Accepted, error) {
	change, err := version.Change(in.Body.Edits, in.Body.After)
	if err != nil {
		return Accepted{}, err
	}
	inputID, err := call.Agent.Project(call.Session.ID).Save(call.Context(), change)
	return Accepted{SessionID: call.Session.ID, InputID: inputID}, err
}

func (c *Call) searchPreview(ctx context.Context, text string, around []string) ([]tables.Holder, error) {
	data, err := c.open(AppPath{Of: string(appdb.Preview)}, console.Tables, "")
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Status == http.StatusNotFound {
		return nil, nil // It has no database.
	} else if err != nil {
		return nil, err
	}
	defer data.Close()
	return data.Holding(ctx, text, around)
}
