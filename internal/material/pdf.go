package material

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/eveable/eveable/internal/errs"
)

const (
	pdfSeconds     = 60
	pdfMemoryPages = 256 << 20 / (64 << 10)
	// A file with no text this far in is taken to have none, since pages of drawn letters are slow to open.
	coverPages    = 3
	minPDFLetters = 20
	italicFlag    = 1 << 6
)

// One PDF is read at a time, since each takes about 200 MB.
var pdfTurn = make(chan struct{}, 1)

var errScan = errors.New("it has no text, only pictures of it, as a scan does. Attach the file that it was made from, or paste its text")

// readPDF runs PDFium as WebAssembly, with no files and no network. It is interpreted, since compiling it takes longer than most reads.
func readPDF(ctx context.Context, data []byte) (content, error) {
	select {
	case pdfTurn <- struct{}{}:
		defer func() { <-pdfTurn }()
	case <-ctx.Done():
		return content{}, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, pdfSeconds*time.Second)
	defer cancel()
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(pdfMemoryPages).WithCloseOnContextDone(true).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
	if err != nil {
		return content{}, errs.While("starting the PDF reader", err)
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return content{}, errs.While("starting the PDF reader", err)
	}
	defer engine.Close()
	found, err := pdfReader{engine}.read(data)
	if err != nil && ctx.Err() != nil {
		err = tooMuch("it takes more than %d seconds to read", pdfSeconds)
	}
	return found, err
}

type pdfReader struct{ pdfium.Pdfium }

// must ends a read, which then reports a damaged file.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r pdfReader) read(data []byte) (found content, err error) {
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	opened, err := r.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return found, errLocked
	}
	document := must(opened, err).Document
	pages := must(r.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: document})).PageCount
	if pages > MaxPages {
		return found, tooMuch("it has more than %d pages", MaxPages)
	}
	var glyphs, unknown int
	var blank []string
	margins := map[string]bool{}
	for number := 1; number <= pages; number++ {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: number - 1}}
		text := must(r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})).TextPage
		chars := must(r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})).Count
		if glyphs+chars > MaxTextBytes {
			return found, errTooLong
		}
		byTurn, unmapped := r.glyphs(text, chars)
		must(r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text}))
		glyphs, unknown = glyphs+chars, unknown+unmapped
		if glyphs == 0 && number == coverPages {
			return found, errScan
		} else if chars == 0 {
			blank = append(blank, strconv.Itoa(number))
		}
		for _, upright := range byTurn {
			lines, err := layOut(upright)
			if err != nil {
				return found, err
			}
			found.lines = append(found.lines, withoutMargins(lines, number, margins)...)
		}
	}
	if unknown > glyphs/10 {
		return found, errors.New("its fonts do not say which letters they draw. Attach the file that it was made from, or paste its text")
	} else if count([]rune(textOf(found.lines)), isLetter) < minPDFLetters {
		return found, errScan
	} else if unknown > 0 {
		found.notes = append(found.notes, fmt.Sprintf("%s in it could not be made out. Check the result against it.", plural(unknown, "sign")))
	}
	if len(blank) > 0 {
		found.notes = append(found.notes, "No text could be read on page "+strings.Join(blank, ", ")+", which may be a picture.")
	}
	return found, nil
}

var (
	boldFont   = regexp.MustCompile(`(?i)bold|black|heavy|demi|medi(?:$|[^u])`)
	italicFont = regexp.MustCompile(`(?i)ital|obli`)
)

// glyphs gives a page's glyphs by the quarter turns that set them upright.
func (r pdfReader) glyphs(page references.FPDF_TEXTPAGE, chars int) (byTurn [4][]glyph, unmapped int) {
	var font style
	var high rune
	spaced, guessed, startsWord, lastHeight, turn := false, false, true, 0.0, 0
	for i := range chars {
		char := rune(must(r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})).Unicode)
		switch {
		case unicode.IsSpace(char):
			spaced = spaced || !must(r.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: page, Index: i})).IsGenerated
			guessed, startsWord = char == ' ', true
			continue
		case utf16.IsSurrogate(char) && high == 0:
			high = char
			continue
		case high != 0:
			char, high = utf16.DecodeRune(high, char), 0
		case char == 2 || char == 0xfffe: // PDFium's mark for a hyphen at a line's end
			char = '-'
		case unicode.IsControl(char) || char == unicode.ReplacementChar ||
			must(r.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: page, Index: i})).HasUnicodeMapError:
			unmapped++
		}
		box := must(r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: page, Index: i})).Rect
		origin := must(r.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: page, Index: i}))
		height := float64(box.Top - box.Bottom)
		if startsWord || math.Abs(height-lastHeight) > 0.1 {
			font, turn = r.font(page, i)
		}
		x0, _ := upright(float64(box.Left), float64(box.Bottom), turn)
		x1, _ := upright(float64(box.Right), float64(box.Top), turn)
		_, y := upright(origin.X, origin.Y, turn)
		byTurn[turn] = append(byTurn[turn], glyph{char, min(x0, x1), max(x0, x1), y, font, spaced, guessed})
		spaced, guessed, startsWord, lastHeight = false, false, false, height
	}
	return byTurn, unmapped
}

func (r pdfReader) font(page references.FPDF_TEXTPAGE, i int) (font style, turn int) {
	matrix := must(r.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: page, Index: i})).Matrix
	a, b, c, d := float64(matrix.A), float64(matrix.B), float64(matrix.C), float64(matrix.D)
	size := must(r.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: page, Index: i})).FontSize * math.Hypot(a, b)
	font = style{size: max(1, math.Round(2*math.Abs(size))/2), italic: math.Abs(a*c+b*d) > 0.1*(a*a+b*b)}
	// A font that is drawn as shapes has no name.
	if named, err := r.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: page, Index: i}); err == nil {
		font.bold = boldFont.MatchString(named.FontName)
		font.italic = font.italic || italicFont.MatchString(named.FontName) || named.Flags&italicFlag != 0
	}
	return font, (int(math.Round(math.Atan2(b, a)/(math.Pi/2))) + 4) % 4
}

// upright turns a point of the page back, and counts y downwards.
func upright(x, y float64, turn int) (float64, float64) {
	for range turn {
		x, y = y, -x
	}
	return x, -y
}

// withoutMargins drops a page's number, and a first or last line that an earlier page had there too.
func withoutMargins(lines []line, number int, seen map[string]bool) (kept []line) {
	isNumber := regexp.MustCompile(fmt.Sprintf(`(?i)^(?:page |- )?%d(?: ?(?:of|/) ?\d+| -)?$`, number))
	for i, l := range lines {
		if i > 0 && (i < len(lines)-1 || !l.apart) || entryOf(l).certain() {
			kept = append(kept, l)
		} else if !seen[l.text()] && !isNumber.MatchString(l.text()) {
			kept, seen[l.text()] = append(kept, l), true
		}
	}
	return kept
}
