package material

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/secrets"
	"github.com/eveable/eveable/internal/sheet"
	"github.com/eveable/eveable/internal/spec"
)

const (
	maxTitleRows = 20
	// A model is shown all of a sheet that is this small, and else its first rows.
	maxShownRows, maxShownBytes = 60, 12_000
	maxSampleBytes              = 200
)

// grid is a sheet's rows that are not empty.
type grid struct {
	name string
	rows []row
	// decimal is the mark of its numbers, if that is known. semicolons says that it is more likely a comma.
	decimal    string
	semicolons bool
}

type row struct {
	line  int
	cells []string
}

func (r row) at(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(text string) bool { return text == "" })
}

func readCSV(data []byte) (content, error) {
	var read grid
	var rows, cells int
	separator, err := sheet.Each(data, func(record sheet.Row) error {
		next := row{line: record.Line}
		for _, cell := range record.Cells {
			next.cells = append(next.cells, strings.TrimSpace(strings.ReplaceAll(cell.Text, "\r\n", "\n")))
		}
		for len(next.cells) > 0 && next.cells[len(next.cells)-1] == "" {
			next.cells = next.cells[:len(next.cells)-1]
		}
		read.rows = append(read.rows, next)
		return checkSize(&rows, &cells, len(next.cells))
	})
	read.semicolons = separator == ';'
	return content{grids: []grid{read}}, err
}

// header finds the row that names the columns. It gives -1 for its place if the values begin at once.
func (g grid) header() (at, first int) {
	var widths []int
	for _, row := range g.rows[:min(len(g.rows), 10*maxTitleRows)] {
		widths = append(widths, len(row.filled()))
	}
	usual := slices.Sorted(slices.Values(widths))[len(widths)*3/4]
	for i, row := range g.rows[:min(len(g.rows), maxTitleRows)] {
		if 3*widths[i] < 2*usual || widths[i] == 1 && usual > 1 {
			continue
		}
		values := count(row.cells, func(text string) bool { return looksLikeValue.MatchString(text) && !year.MatchString(text) })
		if values == 0 {
			return i, i + 1
		} else if widths[i] >= usual {
			return -1, i
		}
	}
	return -1, 0
}

var (
	looksLikeValue = regexp.MustCompile(`^[^\pL]*\d[^\pL]*$|@.*\.`)
	year           = regexp.MustCompile(`^20\d\d$`)
)

// addTo adds the sheet, and its price list if it is one. What stands above the header is text.
func (g grid) addTo(read *spec.Material, oneOfSeveral bool) {
	g.rows = slices.DeleteFunc(g.rows, func(r row) bool { return len(r.filled()) == 0 || strings.HasPrefix(r.cells[0], "sep=") })
	if len(g.rows) == 0 {
		return
	}
	at, first := g.header()
	var header row
	titles := g.rows[:first]
	if at >= 0 && first < len(g.rows) {
		header, titles = g.rows[at], g.rows[:at]
	}
	for _, title := range titles {
		read.Text = strings.TrimSpace(read.Text + "\n" + strings.Join(title.filled(), "\t"))
	}
	g.rows = g.rows[first:]
	if len(g.rows) == 0 {
		return
	}
	made := g.sheet(header)
	read.Sheets = append(read.Sheets, made)
	if len(g.rows) > spec.MaxSectionItems {
		return
	}
	if groups, skipped := g.priceList(header, made); len(groups) > 0 {
		if len(skipped) > 0 {
			read.Notes = append(read.Notes, "No item could be made of row "+strings.Join(skipped, ", ")+".")
		}
		if oneOfSeveral {
			groups[0].Title = cmp.Or(groups[0].Title, g.name)
		}
		read.Groups = append(read.Groups, groups...)
	}
}

// sheet sums up the columns, and keeps each row with its values as their column holds them.
func (g grid) sheet(header row) spec.Sheet {
	made := spec.Sheet{Name: g.name, RowCount: len(g.rows)}
	width := len(header.cells)
	for _, row := range g.rows {
		// In a CSV file, a row with more values than the header has a stray separator in it.
		if g.decimal != "" || len(header.cells) == 0 {
			width = max(width, len(row.cells))
		}
	}
	var sound []row
	for i, row := range g.rows {
		made.Rows = append(made.Rows, spec.SheetRow{Line: row.line, Problem: problemWith(row, header, width, i == len(g.rows)-1)})
		if made.Rows[i].Problem == "" {
			sound = append(sound, row)
		}
	}
	var kept []int
	for at := range width {
		if header.at(at) == "" && !slices.ContainsFunc(sound, func(r row) bool { return r.at(at) != "" }) {
			continue
		}
		name := cmp.Or(clean(header.at(at)), fmt.Sprintf("Column %d", at+1))
		if slices.ContainsFunc(made.Columns, func(c spec.SheetColumn) bool { return c.Name == name }) {
			name += fmt.Sprintf(" (column %d)", at+1)
		}
		column, valueOf := g.column(name, sound, at)
		made.Columns, kept = append(made.Columns, column), append(kept, at)
		for i, row := range g.rows {
			if made.Rows[i].Problem == "" {
				made.Rows[i].Values = append(made.Rows[i].Values, valueOf(row.at(at)))
			}
		}
	}
	made.Sample = sampleOf(sound, kept)
	return made
}

const isTotal = "it is a total of the other rows"

func problemWith(r, header row, width int, isLast bool) string {
	switch {
	case len(r.cells) > width:
		return "it has more values than there are columns"
	case slices.ContainsFunc(r.cells, func(text string) bool { return strings.Contains(text, secrets.Redacted) }):
		return "it holds what looks like a password or a key"
	case isLast && sheet.NamesSum(r.filled()[0]):
		return isTotal
	case slices.Equal(r.cells, header.cells):
		return "it repeats the header"
	}
	return ""
}

func sampleOf(rows []row, columns []int) (sample [][]string) {
	size := 0
	for _, row := range rows[:min(len(rows), maxShownRows)] {
		cells := make([]string, len(columns))
		for i, at := range columns {
			cells[i], size = row.at(at), size+len(row.at(at))
		}
		sample = append(sample, cells)
	}
	if len(rows) <= maxShownRows && size <= maxShownBytes {
		return sample
	}
	sample = sample[:min(len(sample), spec.FewRows)]
	for _, cells := range sample {
		for i, text := range cells {
			cells[i] = excerpt(text)
		}
	}
	return sample
}

func excerpt(text string) string {
	if len(text) <= maxSampleBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxSampleBytes], "") + "…"
}

// ListSheet names the sheet that is made of a document's price list. Excel allows no such name.
const ListSheet = "[price list]"

// sheetOfList lets an app load a document's price list as it does a spreadsheet.
func sheetOfList(items []spec.Item) spec.Sheet {
	list := grid{name: ListSheet}
	for i, item := range items {
		list.rows = append(list.rows, row{i + 1, []string{item.Group, item.Title, item.Text, item.Value}})
	}
	made := list.sheet(row{cells: []string{"Group", "Name", "Description", "Price"}})
	made.Sample = made.Sample[:min(len(made.Sample), spec.FewRows)]
	return made
}
