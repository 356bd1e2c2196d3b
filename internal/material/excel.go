package material

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

var errTooManyRows = tooMuch("it has more than %d rows", MaxRows)

type workbook struct {
	*excelize.File
	from1904 bool
	// times has what each style shows of a date and a time.
	times       map[int]string
	rows, cells int
}

func readExcel(data []byte) (found content, _ error) {
	if _, err := openZip(data); err != nil {
		return found, err
	}
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes,
	})
	if err != nil {
		return found, errDamaged
	}
	defer file.Close()
	book := workbook{File: file, times: map[int]string{}}
	if properties, err := file.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		book.from1904 = *properties.Date1904
	}
	if len(file.GetSheetList()) > maxSheets {
		return found, tooMuch("it has more than %d sheets", maxSheets)
	}
	for _, name := range file.GetSheetList() {
		if visible, _ := file.GetSheetVisible(name); !visible { // The name is the file's own.
			found.notes = append(found.notes, fmt.Sprintf("The hidden sheet “%s” was not read.", name))
			continue
		}
		read, err := book.grid(name)
		if err != nil {
			return found, err
		} else if len(read.rows) > 0 {
			found.grids = append(found.grids, read)
		}
	}
	return found, nil
}

// stored streams a sheet, so that one which is too large is refused before it is held in memory.
func (w *workbook) stored(name string) (read grid, _ error) {
	read = grid{name: name, decimal: "point"}
	rows, err := w.Rows(name)
	if err != nil {
		return read, nil //nolint:nilerr // a chart has no rows
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return read, errDamaged
		} else if len(cells) == 0 {
			continue
		} else if err := checkSize(&w.rows, &w.cells, len(cells)); err != nil {
			return read, err
		}
		read.rows = append(read.rows, row{number, cells})
	}
	return read, nil
}

func checkSize(rows, cells *int, width int) error {
	*rows, *cells = *rows+1, *cells+width
	switch {
	case *rows > MaxRows+maxTitleRows:
		return errTooManyRows
	case width > maxColumns:
		return tooMuch("it has more than %d columns", maxColumns)
	case *cells > maxCells:
		return tooMuch("it has more than %d cells", maxCells)
	}
	return nil
}

func (w *workbook) grid(name string) (grid, error) {
	read, err := w.stored(name)
	if err != nil || len(read.rows) == 0 {
		return read, err
	}
	for _, row := range read.rows {
		for i, stored := range row.cells {
			place := must(excelize.CoordinatesToCellName(i+1, row.line))
			if stored == "" && must(w.GetCellFormula(name, place)) != "" && must(w.GetCellType(name, place)) != excelize.CellTypeFormula {
				return read, fmt.Errorf("the formula in %s of “%s” has no saved result. Open the file in a spreadsheet program and save it",
					place, name)
			}
			row.cells[i] = strings.TrimSpace(w.value(name, place, stored))
		}
	}
	// A cell that spans rows speaks for each of them.
	for _, merged := range must(w.GetMergeCells(name, true)) {
		column, top, _ := excelize.CellNameToCoordinates(merged.GetStartAxis()) // A bad range covers no row.
		_, bottom, _ := excelize.CellNameToCoordinates(merged.GetEndAxis())
		first, found := slices.BinarySearchFunc(read.rows, top, func(r row, line int) int { return r.line - line })
		for i := first + 1; found && i < len(read.rows) && read.rows[i].line <= bottom; i++ {
			if column <= len(read.rows[i].cells) && read.rows[i].at(column-1) == "" {
				read.rows[i].cells[column-1] = read.rows[first].at(column - 1)
			}
		}
	}
	return read, nil
}

var (
	// A code, a phone number or a share is what it shows.
	showsMore = regexp.MustCompile(`^0\d|\d[-/ ):]+\d|%|^(?:TRUE|FALSE)$`)
	notDigits = regexp.MustCompile(`[^\d.]`)
)

// value is a cell as it shows, but with dates in one form and with no digit of a number lost.
func (w *workbook) value(sheet, place, stored string) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	} else if kind := must(w.GetCellType(sheet, place)); !slices.Contains(numberTypes, kind) {
		return stored
	}
	if layout := w.timeLayout(must(w.GetCellStyle(sheet, place))); layout != "" && number >= 0 {
		at := must(excelize.ExcelDateToTime(number, w.from1904)).Round(time.Second)
		if layout == time.DateOnly && number != math.Floor(number) {
			layout = time.DateTime
		}
		return at.Format(layout)
	}
	// Excel itself keeps 15 digits.
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64) // It was just written as one.
	shown := strings.Join(strings.Fields(must(w.GetCellValue(sheet, place))), " ")
	digits, err := strconv.ParseFloat(notDigits.ReplaceAllString(shown, ""), 64)
	isRoundedMoney := hasCurrency.MatchString(shown) && hasCents.MatchString(shown)
	if showsMore.MatchString(shown) && !strings.Contains(shown, "E-") || number >= 0 && (err == nil && digits == number || isRoundedMoney) {
		return shown
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

var numberTypes = []excelize.CellType{excelize.CellTypeUnset, excelize.CellTypeNumber, excelize.CellTypeBool}

var literals = regexp.MustCompile(`"[^"]*"|\\.|[_*].|\[[^\]hms][^\]]*\]|general`)

// timeLayout is empty for a style that shows no date and no time of day.
func (w *workbook) timeLayout(id int) string {
	if layout, known := w.times[id]; known {
		return layout
	}
	var hasDay, hasTime bool
	if style, err := w.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		code := literals.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
		hasDay, hasTime = strings.ContainsAny(code, "dy") || strings.Contains(code, "mmm"), strings.Contains(code, "h:")
	} else if err == nil {
		n := style.NumFmt // The formats that every workbook has go by number.
		hasDay, hasTime = n >= 14 && n <= 17 || n == 22 || n >= 27 && n <= 31 || n == 36 || n >= 50 && n <= 58, n >= 18 && n <= 22
	}
	w.times[id] = ""
	switch {
	case hasDay && hasTime:
		w.times[id] = time.DateTime
	case hasDay:
		w.times[id] = time.DateOnly
	case hasTime:
		w.times[id] = "15:04"
	}
	return w.times[id]
}
