package material

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxPartBytes = 16 << 20
	// Styles may be based on each other in a ring.
	maxStyleDepth = 10
)

// element is any part of Word's XML. A missing one is the zero value.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []element  `xml:",any"`
	Text     string     `xml:",chardata"`
}

func (e element) at(path ...string) element {
	for _, name := range path {
		i := slices.IndexFunc(e.Children, func(child element) bool { return child.XMLName.Local == name })
		if i < 0 {
			return element{}
		}
		e = e.Children[i]
	}
	return e
}

func (e element) attr(name string) string {
	for _, attr := range e.Attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func (e element) exists() bool { return e.XMLName.Local != "" }

// on reads a switch, which is as it was if it is missing.
func (e element) on(was bool) bool {
	return e.exists() && !slices.Contains([]string{"0", "false", "off"}, e.attr("val")) || !e.exists() && was
}

// all finds the nearest descendants with one of the names, as the document reads with its tracked changes accepted.
func (e element) all(names ...string) (found []element) {
	for _, child := range e.Children {
		switch name := child.XMLName.Local; {
		case slices.Contains(names, name):
			found = append(found, child)
		case name != "del" && name != "moveFrom" && name != "Fallback" && !strings.HasSuffix(name, "Pr"):
			found = append(found, child.all(names...)...)
		}
	}
	return found
}

// A letterhead often holds the name, and its foot the address.
var wordParts = []*regexp.Regexp{
	regexp.MustCompile(`^word/styles\.xml$`), regexp.MustCompile(`^word/header\d?\.xml$`),
	regexp.MustCompile(`^word/document\d?\.xml$`), regexp.MustCompile(`^word/footer\d?\.xml$`),
}

type wordReader struct {
	page
	styles   map[string]element
	defaults element
}

func readWord(data []byte) (content, error) {
	archive, err := openZip(data)
	if err != nil {
		return content{}, err
	}
	reader := wordReader{styles: map[string]element{}}
	left := uint64(maxPartBytes)
	for _, wanted := range wordParts {
		for _, part := range archive.File {
			if !wanted.MatchString(part.Name) {
				continue
			} else if part.UncompressedSize64 > left {
				return content{}, errTooLong
			} else if err := reader.read(part); err != nil {
				return content{}, errDamaged
			}
			left -= part.UncompressedSize64
		}
	}
	return content{lines: reader.lines}, nil
}

func (w *wordReader) read(part *zip.File) error {
	file, err := part.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	var root element
	if xml.NewDecoder(file).Decode(&root) != nil {
		return errDamaged
	}
	if root.XMLName.Local == "styles" {
		w.defaults = root.at("docDefaults", "rPrDefault", "rPr")
		for _, named := range root.all("style") {
			w.styles[named.attr("styleId")] = named
		}
	}
	w.blank = true
	w.blocks(root)
	return nil
}

func (w *wordReader) blocks(parent element) {
	for _, block := range parent.all("p", "tbl") {
		if block.XMLName.Local == "tbl" {
			w.table(block)
			continue
		}
		if spans := w.spans(block); spans != nil || !block.at("pPr", "rPr", "del").exists() {
			w.add(spans...)
		}
		for _, box := range block.all("txbxContent") {
			w.blocks(box)
			w.blank = true
		}
	}
}

func (w *wordReader) table(table element) {
	for _, row := range table.all("tr") {
		cells := row.all("tc")
		if row.at("trPr", "del").exists() {
			continue
		} else if slices.ContainsFunc(cells, w.holdsList) { // The table only lays out the page.
			for _, cell := range cells {
				w.blank = true
				w.blocks(cell)
			}
			continue
		}
		// The first lines of the cells stand side by side, and any others follow.
		var first, below []span
		for _, cell := range cells {
			for i, paragraph := range cell.all("p") {
				if spans := w.spans(paragraph); i == 0 {
					first = append(first, spans...)
				} else if spans != nil {
					below = slices.Concat(below, []span{{text: "\n"}}, spans)
				}
			}
			first = append(first, span{text: "\t"})
		}
		for i, part := range first {
			first[i].text = strings.ReplaceAll(part.text, "\n", " ")
		}
		w.add(append(first, below...)...)
	}
	w.blank = true
}

// holdsList reports whether a cell has whole items in it, and is not just a part of one.
func (w *wordReader) holdsList(cell element) bool {
	inner := wordReader{styles: w.styles}
	for _, paragraph := range cell.all("p") {
		inner.add(w.spans(paragraph)...)
	}
	isItem := func(l line) bool { found := entryOf(l); return found.price != "" && found.name != "" }
	return cell.at("tbl").exists() || len(inner.lines) > 3 || len(inner.lines) > 1 && slices.ContainsFunc(inner.lines, isItem)
}

var wordSigns = map[string]string{"t": "", "tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

func (w *wordReader) spans(paragraph element) (spans []span) {
	base := w.named(cmp.Or(paragraph.at("pPr", "pStyle").attr("val"), "Normal"), styled(style{size: bodySize}, w.defaults), 0)
	if level := paragraph.at("pPr", "numPr", "ilvl").attr("val"); level != "" && level != "0" {
		base.size--
	}
	for _, run := range paragraph.all("r") {
		own := run.at("rPr")
		if own.at("vanish").on(false) || own.at("strike").on(false) {
			continue
		}
		in := styled(w.named(own.at("rStyle").attr("val"), base, 0), own)
		for _, part := range run.Children {
			if text, shown := wordSigns[part.XMLName.Local]; shown {
				spans = append(spans, span{cmp.Or(text, part.Text), in})
			}
		}
	}
	return spans
}

func (w *wordReader) named(id string, base style, depth int) style {
	found, known := w.styles[id]
	if !known || depth > maxStyleDepth {
		return base
	}
	return styled(w.named(found.at("basedOn").attr("val"), base, depth+1), found.at("rPr"))
}

func styled(base style, properties element) style {
	if halfPoints, err := strconv.Atoi(properties.at("sz").attr("val")); err == nil && halfPoints > 0 {
		base.size = float64(halfPoints) / 2
	}
	base.bold, base.italic = properties.at("b").on(base.bold), properties.at("i").on(base.italic)
	return base
}
