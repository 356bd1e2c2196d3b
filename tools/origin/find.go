package origin

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// Node is an element of the page, as the build served it.
type Node struct {
	Tag     string   `json:"tag" maxLength:"100"`
	ID      string   `json:"id,omitempty"`
	Classes []string `json:"classes,omitempty" maxItems:"500"`
	Index   *int     `json:"index,omitempty" minimum:"0" doc:"Among its parent's child elements, from 0."`
}

// Element is what was clicked.
type Element struct {
	Node
	Path      string   `json:"path,omitempty" maxLength:"2000" doc:"The page's. / if absent."`
	Text      string   `json:"text,omitempty" maxLength:"50000" doc:"The adjacent text nodes under the pointer, joined."`
	Offset    int      `json:"offset,omitempty" minimum:"0" doc:"Where in text the click was, in UTF-16 units."`
	Attribute string   `json:"attribute,omitempty" doc:"Set if text is the value of an attribute, such as placeholder."`
	Picture   string   `json:"picture,omitempty" doc:"An image's src."`
	Ancestors []Node   `json:"ancestors,omitempty" maxItems:"100" doc:"The nearest first."`
	Around    []string `json:"around,omitempty" maxItems:"40" doc:"Other texts of the page, the nearest first. They tell equal words apart."`
}

// Chain is the element and its ancestors.
func (e Element) Chain() []Node { return append([]Node{e.Node}, e.Ancestors...) }

// Address is the picture's as the source would have it.
func (e Element) Address() string {
	if resized, err := url.Parse(e.Picture); err == nil && resized.Path == "/_next/image" {
		return resized.Query().Get("url")
	}
	return e.Picture
}

// Words are a range of one of a file's syntax Strings.
type Words struct {
	File               string
	Number, Start, End int
}

// Picture is where a picture is named: by strings, by a prop that can be added, or by an address that occurs once.
type Picture struct {
	Sources []Words `json:",omitempty"`
	Alt     *Words  `json:",omitempty"`
	File    string  `json:",omitempty"`
	Element int     `json:",omitempty"`
	Prop    string  `json:",omitempty"`
	Address string  `json:",omitempty"`
}

// Found is what is known of an element. All of it may be empty.
type Found struct {
	File string
	Line int
	// Words are the written ones at or nearest to the click. They stand in the element's text between Before and After.
	Words         *Words
	Before, After string
	// Spoken are the same words in the name that a screen reader gives the element.
	Spoken        []Words
	Picture, Logo *Picture
	// Computed are texts that may come from data, and that then count for more than Words.
	Computed []string
	// Several says that the words are written in more than one place that fits.
	Several bool
	// Relied says that the app also compares the words, looks something up by them or sends them.
	Relied bool
}

// Find never guesses: it gives Words or a Picture only if no other place fits as well.
func (a *App) Find(clicked Element) Found {
	p := a.pageAt(clicked.Path)
	if p == nil {
		return Found{}
	}
	s := search{App: a, page: p, clicked: clicked, fit: newFitting(clicked.Chain())}
	switch {
	case !p.whole:
		return Found{File: p.files[0], Computed: []string{strings.TrimSpace(clicked.Text)}}
	case clicked.Picture != "":
		return s.picture()
	case squeeze(clicked.Text) != "":
		return s.words()
	}
	return s.element()
}

type search struct {
	*App
	page    *page
	clicked Element
	fit     *fitting
}

// read gives the readings of a run that fit best, and their cost.
func (s search) read(attribute, run string) ([]reading, int) {
	starts := slices.DeleteFunc(slices.Clone(s.page.texts), func(piece *text) bool {
		return !piece.starts || piece.attribute != attribute || s.fit.cost(piece.in, 0) > maxCost
	})
	all, complete := readings(starts, squeeze(run))
	if !complete {
		return nil, noFit
	}
	all, cost := best(all, func(r reading) int { return s.fit.cost(r.box(), 0) })
	return shown(s, all, func(r reading) *branch { return r[len(r)-1].branch }), cost
}

// shown leaves out what the page cannot show together with the texts around the element.
func shown[T any](s search, all []T, branchOf func(T) *branch) []T {
	for _, neighbour := range s.clicked.Around {
		if len(all) < 2 {
			break
		}
		squeezed := squeeze(neighbour)
		sources := slices.DeleteFunc(slices.Clone(s.page.texts), func(piece *text) bool { return piece.squeezed != squeezed || squeezed == "" })
		possible := slices.DeleteFunc(slices.Clone(all), func(one T) bool {
			return !slices.ContainsFunc(sources, func(source *text) bool { return !branchOf(one).excludes(source.branch) })
		})
		if len(possible) > 0 {
			all = possible
		}
	}
	return all
}

func (s search) words() Found {
	run := s.clicked.Text
	fitting, cost := s.read(s.clicked.Attribute, run)
	fullest, _ := best(fitting, func(r reading) int { return -r.written() })
	whole := strings.TrimSpace(run)
	if len(fullest) == 0 || fullest[0].written() == 0 {
		found := s.among(boxesOf(fullest))
		found.Picture, found.Computed = nil, []string{whole}
		return s.orMessage(found)
	}
	units := utf16.Encode([]rune(run))
	offset := min(len(squeeze(string(utf16.Decode(units[:min(s.clicked.Offset, len(units))])))), len(squeeze(run))-1)
	under, written := fullest[0].under(offset)
	found := s.among(boxesOf(fullest))
	found.Picture = nil
	if len(fitting) > len(fullest) || cost >= wrongLook {
		found.Computed = []string{whole}
	}
	if under.words == nil {
		from, to := unsqueezed(run, under.start, under.end)
		found.Computed = append(found.Computed, run[from:to])
	}
	from, to := unsqueezed(run, written.start, written.end)
	seen := squeeze(run[from:to])
	inSource := strings.Index(written.squeezed, seen)
	found.Several = inSource != strings.LastIndex(written.squeezed, seen) || slices.ContainsFunc(fullest, func(r reading) bool {
		_, other := r.under(offset)
		return other.words.at != written.words.at
	})
	if !found.Several {
		found.Before, found.After, found.Relied = run[:from], run[to:], s.relied[written.words.at.node]
		s.settle(&found, written.words.at, inSource, inSource+written.end-written.start)
		found.Spoken = s.spoken(written.in, run[from:to])
	}
	return found
}

func (s search) spoken(in *box, shown string) (found []Words) {
	asWords := regexp.MustCompile(`(?:^|\PL)(` + regexp.QuoteMeta(shown) + `)(?:$|\PL)`)
	for _, piece := range s.page.texts {
		if piece.attribute != "aria-label" || piece.in != in && piece.in != in.parent || !piece.words.is(words) {
			continue
		}
		if at := asWords.FindStringSubmatchIndex(piece.words.text); at != nil && s.isOnlyFor(piece.attribute, piece.words.at) {
			named := wordsAt(piece.words.at)
			named.Start, named.End = at[2], at[3]
			found = append(found, named)
		}
	}
	return found
}

// isOnlyFor reports whether a string serves as nothing but an attribute. A card's title, say, is often its picture's alt too.
func (s search) isOnlyFor(attribute string, at spot) bool {
	return !s.relied[at.node] && !slices.ContainsFunc(s.page.texts, func(piece *text) bool {
		return piece.attribute != attribute && piece.words != nil && piece.words.at == at
	})
}

// settle puts the found words at a range of a squeezed string.
func (s search) settle(found *Found, at spot, start, end int) {
	words := wordsAt(at)
	words.Start, words.End = unsqueezed(at.node.Text, start, end)
	found.File, found.Line, found.Words = at.file.Path, s.lineOf(at), &words
}

func wordsAt(at spot) Words {
	return Words{File: at.file.Path, Number: slices.Index(at.file.Strings(), at.node), End: len(at.node.Text)}
}

func boxesOf(all []reading) (boxes []*box) {
	for _, r := range all {
		boxes = append(boxes, r.box())
	}
	return boxes
}

// among says what all of some boxes have in common.
func (s search) among(boxes []*box) Found {
	found := Found{File: s.page.files[0]}
	if len(boxes) == 0 || boxes[0].author == nil {
		return found
	}
	first := boxes[0]
	if !slices.ContainsFunc(boxes, func(b *box) bool { return b.author == nil || b.author.at != first.author.at }) {
		found.File, found.Line = first.author.at.file.Path, s.lineOf(first.author.at)
	}
	if first.slot.prop != "" && !slices.ContainsFunc(boxes, func(b *box) bool { return b.slot != first.slot }) {
		at := first.slot.at
		found.Picture = &Picture{File: at.file.Path, Element: slices.Index(at.file.Elements(), at.node), Prop: first.slot.prop}
		if first.slot.prop == "logo" {
			found.Logo = found.Picture
		}
	}
	return found
}

func (s search) element() Found {
	chain := s.clicked.Chain()
	if drawn := slices.IndexFunc(chain, func(node Node) bool { return node.Tag == "svg" }); drawn > 0 {
		s.fit = newFitting(chain[drawn:])
	}
	boxes, cost := best(s.page.boxes, func(b *box) int {
		if b.portal {
			return noFit
		}
		return s.fit.cost(b, 0)
	})
	if cost > maxCost {
		boxes = nil
	} else if tagged := slices.DeleteFunc(slices.Clone(boxes), func(b *box) bool { return b.tag == "" }); len(tagged) > 0 {
		boxes = tagged
	}
	return s.among(shown(s, boxes, func(b *box) *branch { return b.branch }))
}

func (s search) picture() Found {
	address := s.clicked.Address()
	fitting, _ := s.read("src", address)
	written := slices.DeleteFunc(slices.Clone(fitting), func(r reading) bool { return len(r) > 1 || !r[0].words.is(words) })
	if len(written) == 0 {
		found := s.among(boxesOf(fitting))
		found.Picture, found.Computed = found.Logo, []string{address}
		return s.orAddress(found, address)
	}
	found, source := s.among(boxesOf(written)), written[0][0].words
	found.Picture, found.Several = nil, slices.ContainsFunc(written, func(r reading) bool { return r[0].words.at != source.at })
	props := written[0].box().props
	if sizes := props.field("srcSet"); !found.Several && (sizes == nil || sizes.is(words)) {
		found.File, found.Line = source.at.file.Path, s.lineOf(source.at)
		found.Picture = &Picture{Sources: []Words{wordsAt(source.at)}}
		if sizes != nil {
			found.Picture.Sources = append(found.Picture.Sources, wordsAt(sizes.at))
		}
		if alt := props.field("alt"); alt.is(words) && s.isOnlyFor("alt", alt.at) {
			found.Picture.Alt = new(wordsAt(alt.at))
		}
	}
	return found
}
