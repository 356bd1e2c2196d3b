// Package material reads the documents that people attach: their text, their price list and their tables.
package material

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/sheet"
	"github.com/eveable/eveable/internal/spec"
)

// The limits of one document.
const (
	MaxTextBytes = 100_000
	MaxPages     = 50
	MaxRows      = 50_000
	maxCells     = 1_000_000
	maxColumns   = 200
	maxSheets    = 30
	// maxUnpackedBytes is for all the parts of a Word or Excel file.
	maxUnpackedBytes = 100 << 20
)

// The kinds of document.
const (
	PDF      = "application/pdf"
	Word     = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	Excel    = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	CSV      = "text/csv"
	Markdown = "text/markdown"
	Plain    = "text/plain"
)

// Text has no mark of its kind, so its name must say that it is meant as a document.
var textKinds = map[string]string{".csv": CSV, ".tsv": CSV, ".md": Markdown, ".markdown": Markdown, ".txt": Plain}

// Extensions are for a file chooser.
var Extensions = []string{".pdf", ".docx", ".xlsx", ".xlsm", ".csv", ".tsv", ".md", ".markdown", ".txt"}

var waysOut = map[string]string{
	".doc .odt .rtf .pages":       "Open it and save it as .docx or PDF",
	".xls .xlsb .ods .numbers":    "Open it and save it as .xlsx or CSV",
	".ppt .pptx .odp .key .pub":   "Open it and save it as PDF",
	".heic .heif .avif .tif .bmp": "Save it as JPEG or PNG",
	".zip .rar .7z":               "Unpack it and attach the files that are in it",
}

// KindOf says what a file is, or refuses it with what to do instead.
func KindOf(upload spec.Upload) (string, error) {
	data, extension := upload.Data, strings.ToLower(path.Ext(upload.Name))
	declared, _, _ := strings.Cut(strings.ToLower(upload.MediaType), ";")
	isZip, isOldOffice := bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0"))
	switch {
	case len(data) == 0:
		return "", unusable(upload.Name, errors.New("it is empty"))
	case isZip && bytes.Contains(data, []byte("word/document")):
		return Word, nil
	case isZip && bytes.Contains(data, []byte("xl/workbook.xml")):
		return Excel, nil
	case isOldOffice && bytes.Contains(data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")):
		return "", unusable(upload.Name, errLocked)
	case !isZip && bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")):
		return PDF, nil
	case isOldOffice:
		return "", unsupported(upload.Name, "is in an old Office format. Open it and save it as .docx, .xlsx or PDF")
	case !isZip && textKinds[extension] != "":
		return textKinds[extension], nil
	case slices.Contains([]string{CSV, Markdown, Plain}, declared):
		return declared, nil
	case slices.Contains(Extensions, extension):
		return "", unusable(upload.Name, errDamaged)
	}
	for extensions, wayOut := range waysOut {
		if slices.Contains(strings.Fields(extensions), extension) {
			return "", unsupported(upload.Name, "is a kind of file that cannot be read. "+wayOut)
		}
	}
	return "", unsupported(upload.Name, "is not a PNG, JPEG, WebP, GIF or SVG picture, or a PDF, Word, Excel, CSV, Markdown or text file")
}

var (
	errLocked  = errors.New("it is locked with a password. Save a copy without one, and attach that")
	errDamaged = errors.New("it is damaged, or is not what its name says. Open it and save it again")
	errTooLong = tooMuch("its text is longer than %d kB", MaxTextBytes/1000)
)

func tooMuch(format string, limit int) error {
	return refusal.New(http.StatusRequestEntityTooLarge, format+". Attach only the part that is needed", limit)
}

func unsupported(name, why string) error {
	return refusal.New(http.StatusUnsupportedMediaType, "“%s” %s", name, why)
}

func unusable(name string, why error) error {
	status := http.StatusUnprocessableEntity
	if refused, ok := errors.AsType[*refusal.Error](why); ok {
		status = refused.Status
	}
	return refusal.New(status, "“%s” cannot be read: %v", name, why)
}

// content is what a format's reader found.
type content struct {
	lines []line
	// source is the file's own text, if it is that.
	source string
	grids  []grid
	notes  []string
}

// Read gives what a document holds, as redact leaves it. Its error is for the sender.
func Read(ctx context.Context, upload spec.Upload, redact func(string) string) (read spec.Material, withheld bool, _ error) {
	kind, err := KindOf(upload)
	if err != nil {
		return read, false, err
	}
	found, err := contentOf(ctx, kind, upload.Data)
	if ctx.Err() != nil {
		return read, false, ctx.Err()
	} else if err == nil && max(len(found.source), len(textOf(found.lines))) > MaxTextBytes {
		err = errTooLong
	}
	if err != nil {
		return read, false, unusable(upload.Name, err)
	}
	withheld = found.hideSecrets(redact)
	read, err = found.material(upload.Name)
	if err != nil {
		return read, false, unusable(upload.Name, err)
	}
	return read, withheld, nil
}

func contentOf(ctx context.Context, kind string, data []byte) (found content, err error) {
	// A library may meet a form of damage that its makers have not.
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	switch kind {
	case PDF:
		return readPDF(ctx, data)
	case Word:
		return readWord(data)
	case Excel:
		return readExcel(data)
	case CSV:
		return readCSV(data)
	}
	found.source, err = sheet.Text(data)
	switch {
	case err != nil:
		return found, err
	case len(found.source) > MaxTextBytes:
		return found, errTooLong
	case kind == Markdown:
		found.lines = markdownLines(found.source)
	default:
		found.lines = plainLines(found.source)
	}
	return found, nil
}

func (c content) material(name string) (spec.Material, error) {
	read := spec.Material{Name: name, Text: strings.TrimSpace(c.source), Notes: c.notes}
	if c.source == "" {
		read.Text = textOf(c.lines)
	}
	read.Groups, read.Rest = priceListIn(c.lines)
	if len(read.Groups) > 0 {
		read.Sheets, read.Notes = []spec.Sheet{sheetOfList(read.Items())}, append(read.Notes, doubtAbout(read)...)
	}
	for _, grid := range c.grids {
		grid.addTo(&read, len(c.grids) > 1)
	}
	if len(c.grids) > 0 && len(read.Groups) > 0 {
		read.Rest = read.Text
	}
	if len(read.Text) > MaxTextBytes {
		return read, errTooLong
	} else if read.Text == "" && len(read.Sheets) == 0 {
		return read, errors.New("there is no text in it")
	}
	return read, nil
}

// openZip goes by the sizes that the parts declare, to which reading then holds them.
func openZip(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamaged
	}
	var size uint64
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, maxUnpackedBytes+1)
		if size > maxUnpackedBytes {
			return nil, tooMuch("it unpacks to more than %d MiB", maxUnpackedBytes>>20)
		}
	}
	return archive, nil
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
