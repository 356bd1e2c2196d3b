package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/refusal"
)

const (
	// MaxRowBytes bounds one row.
	MaxRowBytes = 64 << 20
	maxCells    = 20_000 // more than a spreadsheet has columns
)

// Cell is one value. Spaces around one that has no quotes are dropped.
type Cell struct {
	Text string
	// Given is false for an empty cell, and true for "".
	Given bool
}

// Row is a record, and the line on which it begins.
type Row struct {
	Line  int
	Cells []Cell
}

// Reader gives a file's rows.
type Reader struct {
	Separator byte

	in   *bufio.Reader
	line int
	left int // of MaxRowBytes
	text []byte
	// quoted is of the last cell, and sumLine of the last row, if that is called a total.
	quoted  bool
	sumLine int
}

// Next skips empty rows, and gives io.EOF after the last.
func (r *Reader) Next() (Row, error) {
	for {
		if _, err := r.in.Peek(1); err != nil && r.sumLine > 0 {
			return Row{}, refuse(r.sumLine, "the last row looks like a sum of the others; delete it, or put its first value in quotes")
		} else if err != nil {
			return Row{}, err
		}
		row, blank, isSum := Row{Line: r.line}, true, false
		r.left = MaxRowBytes
		for more := true; more; {
			cell, end, err := r.cell()
			if err != nil {
				return row, err
			} else if len(row.Cells) == maxCells {
				return row, refuse(row.Line, "the row has too many columns")
			}
			if blank && !r.quoted {
				isSum = NamesSum(cell.Text)
			}
			blank = blank && (cell.Text == "" || !r.quoted && row.Cells == nil && strings.HasPrefix(cell.Text, fence))
			if !cell.Given {
				cell.Text = ""
			}
			row.Cells, more = append(row.Cells, cell), end == r.Separator
		}
		if blank {
			continue
		}
		r.sumLine = 0
		if isSum {
			r.sumLine = row.Line
		}
		return row, nil
	}
}

func refuse(line int, why string) error {
	return refusal.New(http.StatusUnprocessableEntity, "line %d: %s", line, why)
}

func (r *Reader) skip(wanted byte) bool {
	next, _ := r.in.Peek(1) // The next read meets the same error.
	if len(next) == 0 || next[0] != wanted {
		return false
	}
	_, _ = r.in.Discard(1)
	return true
}

// cell reads up to a separator or a line's end, and says which that was.
func (r *Reader) cell() (cell Cell, end byte, _ error) {
	began, inQuotes, quoted := r.line, false, false
	r.text = r.text[:0]
	for ; r.left > 0; r.left-- {
		b, err := r.in.ReadByte()
		switch ended := errors.Is(err, io.EOF); {
		case ended && inQuotes:
			return cell, 0, refuse(began, "a quotation mark opens a value, and none closes it")
		case ended:
			return r.finish(quoted), 0, nil
		case err != nil:
			return cell, 0, errs.While("reading the file", err)
		case b == 0:
			return cell, 0, refuse(r.line, "this is not a CSV file; in a spreadsheet, save it as CSV UTF-8")
		case inQuotes && b == '"' && !r.skip('"'):
			inQuotes = false
		case inQuotes:
			if b == '\n' {
				r.line++
			}
			r.text = append(r.text, b)
		case b == r.Separator:
			return r.finish(quoted), b, nil
		case b == '\r' || b == '\n':
			if b == '\r' {
				r.skip('\n')
			}
			r.line++
			return r.finish(quoted), b, nil
		case quoted && b != ' ' && b != '\t':
			return cell, 0, refuse(r.line, `text follows a closing quotation mark; inside a value, write one as ""`)
		case quoted:
		case b == '"' && len(bytes.TrimLeft(r.text, " \t")) == 0:
			inQuotes, quoted, r.text = true, true, r.text[:0]
		default:
			r.text = append(r.text, b)
		}
	}
	return cell, 0, refuse(began, "the row is larger than 64 MiB")
}

func (r *Reader) finish(quoted bool) Cell {
	text := r.text
	r.quoted = quoted
	if !quoted {
		text = bytes.TrimSpace(text)
	}
	cell := Cell{Text: string(text), Given: quoted || len(text) > 0 && string(text) != noValue}
	if len(text) > 0 && text[0] == '\'' && guarded(cell.Text[1:]) {
		cell.Text = cell.Text[1:]
	}
	return cell
}
