// Package sheetrows puts an attached sheet's rows into an app, where its seeds load them. No model sees or writes them.
package sheetrows

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/apppath"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/slug"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/starter/features/database"
	"github.com/eveable/eveable/tools/code"
)

const (
	folder       = database.SheetsFolder
	maxSlugBytes = 30
)

var (
	//go:embed load.ts
	loader []byte
	//go:embed usage.md
	usage string
)

// Rows gives the rows of each sheet of a document.
type Rows func(ctx context.Context, documentID string) ([][]spec.SheetRow, error)

// Source is one sheet of a document.
type Source struct {
	spec.Sheet
	Document spec.Material
	// Module names its files in an app, and differs for different content.
	Module string
	index  int
}

// In lists the sheets of some documents.
func In(documents []spec.Material) (sources []Source) {
	for _, document := range documents {
		for i, sheet := range document.Sheets {
			name := slug.Of(strings.TrimSuffix(document.Name, path.Ext(document.Name))+" "+sheet.Name, maxSlugBytes)
			module := strings.TrimPrefix(fmt.Sprintf("%s-%.6s%d", name, document.ID, i+1), "-")
			sources = append(sources, Source{sheet, document, module, i})
		}
	}
	return sources
}

// Title is what the owner calls it.
func (s Source) Title() string {
	if len(s.Document.Sheets) > 1 {
		return fmt.Sprintf("“%s” in “%s”", s.Name, s.Document.Name)
	}
	return "“" + s.Document.Name + "”"
}

// IsIn reports whether an app has its rows.
func (s Source) IsIn(tree spec.Tree) bool { return tree[folder+s.Module+".json"] != nil }

var types = map[string][2]string{
	spec.HoldsText: {"string", "text"}, spec.HoldsInteger: {"number", "a number"}, spec.HoldsNumber: {"number", "a number"},
	spec.HoldsMoney: {"number", "an amount"}, spec.HoldsBoolean: {"boolean", "yes or no"}, spec.HoldsDate: {"string", "a date"},
	spec.HoldsDateTime: {"string", "a date and time"},
}

// Files are the loader, the rows, one to a line, and the module that gives them their type.
func (s Source) Files(rows []spec.SheetRow) spec.Tree {
	var fields, names, holds, lines []string
	for _, column := range s.Columns {
		kind := types[column.Holds][0]
		if column.Empty > 0 {
			kind += " | null"
		}
		fields = append(fields, fmt.Sprintf("  %s: %s; // %s\n", model.JSON(column.Name), kind, column.Holds))
		names, holds = append(names, column.Name), append(holds, types[column.Holds][1])
	}
	for _, row := range rows {
		lines = append(lines, model.JSON(row))
	}
	return spec.Tree{
		folder + "load.ts": loader,
		folder + s.Module + ".json": fmt.Appendf(nil, "{\"title\":%s,\"columns\":%s,\"holds\":%s,\"rows\":[\n%s\n]}\n",
			model.JSON(s.Title()), model.JSON(names), model.JSON(holds), strings.Join(lines, ",\n")),
		folder + s.Module + ".ts": fmt.Appendf(nil, "import { sheet } from \"./load\";\n\nexport type Row = {\n%s};\n\n"+
			"export const rows = sheet<Row>(%q, () => import(\"./%[2]s.json\"));\n", strings.Join(fields, ""), s.Module),
	}
}

type arguments struct {
	Sheet string `json:"sheet" jsonschema:"minLength=1"`
}

// Tool is use_sheet.
func Tool(draft *code.Draft, sources []Source, read Rows) toolloop.Tool {
	var listed []string
	for _, source := range sources {
		listed = append(listed, fmt.Sprintf("%s (%d rows)", source.Module, source.RowCount))
	}
	about := "Add all the rows of one of the material's sheets or price lists to the project, and read how to load them. There are: " +
		strings.Join(listed, ", ") + "."
	return toolloop.NewTool("use_sheet", about, func(ctx context.Context, asked arguments) (toolloop.Result, error) {
		at, tree := slices.IndexFunc(sources, func(s Source) bool { return s.Module == asked.Sheet }), draft.Tree()
		if at < 0 {
			return toolloop.Fail("There is no such sheet, only %s.", strings.Join(listed, ", ")), nil
		} else if !starter.HasDatabase(tree) {
			return toolloop.Fail("Rows need the feature database. Call enable_feature first."), nil
		}
		source := sources[at]
		rows, err := read(ctx, source.Document.ID)
		if err != nil {
			return toolloop.Result{}, err
		}
		for name, content := range source.Files(rows[source.index]) {
			tree[name] = content
		}
		if problem := apppath.CheckTree(tree); problem != nil {
			return toolloop.Fail("Nothing was added: %v. Tell the owner so.", problem), nil
		}
		draft.Adopt(tree)
		module := folder + source.Module + ".ts"
		return toolloop.OK("Added %s:\n\n%s\n%s", module, tree[module], strings.ReplaceAll(usage, "MODULE", source.Module)), nil
	})
}

// Unused lists the sheets that were just attached and are not in an app.
func Unused(sources []Source, tree spec.Tree) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return !s.Document.Fresh || s.IsIn(tree) })
}

// Reminder sends finished work back once if it has left a new sheet out.
func Reminder(sources []Source) code.Review {
	reminded := false
	return func(tree spec.Tree) error {
		unused := Unused(sources, tree)
		if reminded || len(unused) == 0 {
			return nil
		}
		reminded = true
		return fmt.Errorf("the rows of %s are not in the app. Load them with use_sheet, and never type them. "+
			"If the owner does not want them there, or they are for a later stage, finish again", unused[0].Module)
	}
}

// Notes tell the owner what was not read, read as text, or not loaded.
func Notes(documents []spec.Material, tree spec.Tree, isLastStage bool) (notes []string) {
	for _, document := range documents {
		if document.Fresh {
			notes = append(notes, document.Remarks()...)
		}
	}
	for _, source := range In(documents) {
		if source.Document.Fresh && isLastStage && !source.IsIn(tree) {
			notes = append(notes, fmt.Sprintf("The %d rows of %s were not loaded.", source.RowCount, source.Title()))
		}
		for _, column := range source.Columns {
			if column.Doubt != "" && source.Document.Fresh {
				notes = append(notes, fmt.Sprintf("The column “%s” of %s was read as text, since “%s” can be read in two ways.",
					column.Name, source.Title(), column.Doubt))
			}
		}
	}
	return notes
}

// Held is a sheet that an app has.
type Held struct {
	Module, Title string
	Rows          int
}

// HasAny reports whether an app has the rows of a sheet.
func HasAny(tree spec.Tree) bool { return slices.ContainsFunc(tree.Paths(), HoldsRows) }

// HoldsRows reports whether a file is a sheet's rows.
func HoldsRows(name string) bool { return path.Dir(name)+"/" == folder && path.Ext(name) == ".json" }

// HeldBy lists an app's sheets.
func HeldBy(tree spec.Tree) (all []Held) {
	for _, name := range tree.Paths() {
		var stored struct {
			Title string
			Rows  []struct{}
		}
		if HoldsRows(name) && json.Unmarshal(tree[name], &stored) == nil {
			all = append(all, Held{strings.TrimSuffix(path.Base(name), ".json"), stored.Title, len(stored.Rows)})
		}
	}
	return all
}
