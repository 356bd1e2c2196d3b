package codewriter_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/codewriter"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/code/codetest"
	"github.com/eveable/eveable/tools/code/guards"
)

func TestASheetIsLoadedByCodeOrSaidToBeLeftOut(t *testing.T) {
	const rowsFile = "db/sheets/stock-abc1231.json"
	withSheet := brief
	withSheet.Material = []spec.Material{{ID: "abc123", Name: "stock.csv", Fresh: true, Sheets: []spec.Sheet{{
		RowCount: 9, Columns: []spec.SheetColumn{{Name: `Name "*/`, Holds: spec.HoldsText, Empty: 1}},
		Sample: [][]string{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"the sixth"}},
	}}}}
	rows := func(context.Context, string) ([][]spec.SheetRow, error) { return [][]spec.SheetRow{{{Line: 2}}}, nil }

	writer, script := scripted(writeHome, finish, finish)
	_, result, err := writer.Build(t.Context(), withSheet, architecture, nil)
	require.NoError(t, err)
	assert.Contains(t, codetest.LastResult(script, 3), "Load them with use_sheet")
	assert.Contains(t, result.Notes, "The 9 rows of “stock.csv” were not loaded.")
	assert.NotContains(t, model.JSON(script.Requests[0].Messages), "the sixth")

	writer, script = scripted(modeltest.Call("use_sheet", map[string]string{"sheet": "stock-abc1231"}), codetest.Write(rowsFile, "{}"),
		writeHome, finish)
	writer.Rows = rows
	tree, _, err := writer.Build(t.Context(), withSheet, architecture, nil)
	require.NoError(t, err)
	assert.Contains(t, codetest.LastResult(script, 2), `"Name \"*/": string | null;`)
	assert.Contains(t, codetest.LastResult(script, 3), "protected")
	assert.Contains(t, string(tree[rowsFile]), `{"line":2}`)

	var refusals []string
	for _, rule := range guards.Rules(tree, tree) {
		if err := rule(code.Change{Path: rowsFile, Before: tree[rowsFile]}); err != nil {
			refusals = append(refusals, err.Error())
		}
	}
	assert.Contains(t, strings.Join(refusals, "\n"), "may not remove the owner's rows")
	withSheet.Material[0].Fresh = false
	writer, _ = scripted(modeltest.Call("delete_file", map[string]string{"path": rowsFile}), finish)
	tree, _, err = writer.Edit(t.Context(), tree, codewriter.Edit{Brief: withSheet, Request: "Drop the stock list"})
	require.NoError(t, err)
	assert.NotContains(t, tree, rowsFile)
}
