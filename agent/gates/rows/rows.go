// Package rows is the gate that sees an attached sheet's rows arrive in a new database, as they will in the published app's.
package rows

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/browser"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/tools/sheetrows"
)

const (
	name spec.Gate = "rows"
	// The owner is told this many causes. The step's result has them all.
	maxCauses, maxCauseBytes = 10, 200
	maxLoads, maxRecordBytes = 200, 1 << 20
	seedTime                 = 2 * time.Minute
)

// Gate fails an app that has a sheet and does not load it, and tells the owner of each row that does not fit.
var Gate = gates.Gate{
	Name: name, Step: "check_rows", Check: check, Applies: func(s *gates.Subject) bool { return sheetrows.HasAny(s.Files) },
}

// Sheet is what became of one.
type Sheet struct {
	Title   string         `json:"sheet"`
	Rows    int            `json:"rows"`
	Misfits map[int]string `json:"notLoaded,omitempty"`
}

func check(ctx context.Context, step *journal.Step, s *gates.Subject) (gates.Verdict, error) {
	return turn.InSlot(ctx, s.Turn, step, func() (gates.Verdict, error) {
		sheets, failure, err := Count(ctx, s.Sandbox.App, s.Files)
		verdict := gates.Verdict{Failure: failure, Output: map[string]any{"status": "passed", "sheets": sheets}}
		if failure != nil {
			verdict.Output = map[string]any{"status": "needs_fixes", "message": failure.Summary}
		}
		var told []string
		for _, sheet := range sheets {
			if len(sheet.Misfits) > 0 {
				told = append(told, sheet.Report())
			}
		}
		verdict.Unchecked = strings.Join(told, " ")
		return verdict, err
	})
}

// Count starts an app on an empty database, and reads the loader's record.
func Count(ctx context.Context, app apps.App, tree spec.Tree) (sheets []Sheet, _ *spec.Failure, _ error) {
	failure, err := app.Rehearse(ctx, tree, apps.NoData, func(ctx context.Context, stage workbench.Stage) (*spec.Failure, error) {
		awaitSeeds(ctx, stage)
		found, err := stage.Browser.Query(ctx, browser.Query{
			Site: stage.Site, SQL: "select sheet, problems::text from drizzle.sheets", MaxRows: maxLoads, MaxLength: maxRecordBytes,
		})
		sheets = nil
		if err != nil {
			return nil, err
		}
		for _, held := range sheetrows.HeldBy(tree) {
			sheet, loaded := Sheet{Title: held.Title, Rows: held.Rows}, false
			for _, record := range found.Rows {
				if record[0] != held.Module {
					continue
				}
				loaded = true
				if json.Unmarshal([]byte(record[1]), &sheet.Misfits) != nil {
					return nil, errs.While("reading which rows were loaded", fmt.Errorf("the record of %s is damaged", held.Module))
				}
			}
			if !loaded {
				return &spec.Failure{
					Gate: name, Summary: "The rows of " + held.Title + " do not reach the database.",
					Log: fmt.Sprintf("db/seeds.ts:1: no seed has finished rows.load of db/sheets/%s. Import it there, and not in db/demo.ts.\n%s",
						held.Module, stage.ServerErrors(sandbox.MaxLogBytes)),
				}, nil
			}
			sheets = append(sheets, sheet)
		}
		return nil, nil
	})
	return sheets, failure, err
}

// awaitSeeds relies on a server's answering only once its seeds have run. If it does not answer, the missing record tells.
func awaitSeeds(ctx context.Context, stage workbench.Stage) {
	client := http.Client{Transport: stage.Server, Timeout: seedTime}
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, stage.Server.URL()+"/api/health", nil) // The address is valid.
	if response, err := client.Do(request); err == nil {
		_ = response.Body.Close()
	}
}

// Report names each row that was not loaded.
func (s Sheet) Report() string {
	var causes, others []string
	for _, line := range slices.Sorted(maps.Keys(s.Misfits)) {
		if len(causes) < maxCauses {
			causes = append(causes, fmt.Sprintf("Row %d: %s.", line, markdown.Clip(s.Misfits[line], maxCauseBytes)))
		} else {
			others = append(others, strconv.Itoa(line))
		}
	}
	if len(others) > 0 {
		causes = append(causes, "Also rows "+strings.Join(others, ", ")+".")
	}
	return fmt.Sprintf("%d of the %d rows of %s are loaded. These do not fit, and can be added under Manage. %s",
		s.Rows-len(s.Misfits), s.Rows, s.Title, strings.Join(causes, " "))
}
