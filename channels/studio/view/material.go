package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/material"
	"github.com/eveable/eveable/internal/spec"
)

// Old Office files can be chosen, so that their sender is told what to do with them.
var attachable = imageTypes + "," + strings.Join(material.Extensions, ",") + ",.doc,.xls"

// sheetsOf leaves out a sheet that only repeats a document's price list.
func sheetsOf(document spec.Material) []spec.Sheet {
	return slices.DeleteFunc(slices.Clone(document.Sheets), func(sheet spec.Sheet) bool { return sheet.Name == material.ListSheet })
}

func contentsOf(document spec.Material) string {
	rows := 0
	for _, sheet := range sheetsOf(document) {
		rows += sheet.RowCount
	}
	count, noun := len(strings.Fields(document.Text)), "word"
	if items := len(document.Items()); rows > 0 {
		count, noun = rows, "row"
	} else if items > 0 {
		count, noun = items, "item"
	}
	return fmt.Sprintf("%d %s%s", count, noun, when(count != 1, "s"))
}
