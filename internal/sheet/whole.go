package sheet

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/refusal"
)

// Text decodes a text file as Receive does, with \n for every line's end.
func Text(data []byte) (string, error) {
	f, err := Receive(bytes.NewReader(data), "")
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(f.through(unicode.BOMOverride(f.encoding.NewDecoder())))
	if bytes.IndexByte(text, 0) >= 0 {
		return "", refusal.New(http.StatusUnprocessableEntity, "it is not text; save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), errs.While("reading the file", err)
}

// Each gives every row of a file whose columns are not known, a total included.
func Each(data []byte, take func(Row) error) (separator byte, _ error) {
	f, err := Receive(bytes.NewReader(data), "")
	if err != nil {
		return 0, err
	}
	defer f.Close()
	rows := f.rows(f.steadiestSeparator())
	for {
		rows.sumLine = 0
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return rows.Separator, nil
		} else if err == nil {
			err = take(row)
		}
		if err != nil {
			return 0, err
		}
	}
}

// steadiestSeparator is the one that cuts the most rows into the same number of cells. Commas lose a tie, since values hold them too.
func (f *File) steadiestSeparator() byte {
	best, most := byte(','), 0
	for _, candidate := range []byte("\t;|,") {
		rows, widths := f.rows(candidate), map[int]int{}
		for range 10 * headerRows {
			row, err := rows.Next()
			if err != nil {
				break
			}
			if widths[len(row.Cells)]++; len(row.Cells) > 1 && widths[len(row.Cells)] > most {
				best, most = candidate, widths[len(row.Cells)]
			}
		}
	}
	return best
}
