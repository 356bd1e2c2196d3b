package origin

import (
	"slices"
	"strings"
	"unicode"

	"github.com/eveable/eveable/internal/syntax"
)

const (
	kitFolder = "components/ui/"
	unbounded = 1 << 30
	// A component that draws itself, as a thread of comments does, is followed this far.
	maxNesting = 4
)

var (
	shownAttributes = []string{"placeholder", "alt", "title", "aria-label", "src"}
	sentAttributes  = []string{"value", "defaultValue", "name"}
	knownTags       = map[string]string{"next/link.default": "a", "next/image.default": "img", "next/form.default": "form"}
	// These draw their children and nothing else.
	seeThrough = []string{global + syntax.JSXFactory, "react.", "radix-ui/slot.", "radix-ui.Slot", "@radix-ui/react-slot."}
)

// sketch is every element and text that a page can come to have.
type sketch struct {
	boxes []*box
	texts []*text
	// whole says that the steps sufficed.
	whole bool
}

// box is an element. One with no tag is a package's component, which may draw a few elements or none.
type box struct {
	place
	tag     string
	props   *value
	portal  bool // It may be anywhere.
	classes []*value
	// The least and the most index that it can have among its parent's elements.
	least, most int
}

// place is where in a sketch something is drawn.
type place struct {
	parent *box
	// author is the nearest element that the app wrote and not the kit.
	author *value
	looped bool
	slot   slot
	branch *branch
	// lent are the classes that a parent with asChild passes on.
	lent []*value
}

// slot is a prop through which the kit takes a picture.
type slot struct {
	at   spot
	prop string
}

// branch is one way of a choice, within those that led to it.
type branch struct {
	choice *int
	way    int
	outer  *branch
}

// excludes reports whether a page never shows both.
func (b *branch) excludes(other *branch) bool {
	for ; b != nil; b = b.outer {
		for one := other; one != nil; one = one.outer {
			if one.choice == b.choice && one.way != b.way {
				return true
			}
		}
	}
	return false
}

// text is a piece of a run of text, or of an attribute. With no words it stands for whatever the app works out.
type text struct {
	in           *box
	attribute    string
	words        *value
	squeezed     string
	starts, ends bool
	next         []*text
	branch       *branch
}

// pen is how far the children of one box have been drawn.
type pen struct {
	attribute string
	// tails are the texts that can come last. Nil among them is an element's edge.
	tails       []*text
	least, most int
}

func (p pen) or(other pen) pen {
	tails := slices.Clone(p.tails)
	for _, tail := range other.tails {
		if !slices.Contains(p.tails, tail) {
			tails = append(tails, tail)
		}
	}
	return pen{p.attribute, tails, min(p.least, other.least), max(p.most, other.most)}
}

// lifted ends the run.
func (p pen) lifted() pen {
	for _, tail := range p.tails {
		if tail != nil {
			tail.ends = true
		}
	}
	p.tails = []*text{nil}
	return p
}

// squeeze drops blanks, which compilers, browsers and clients each treat in their own way.
func squeeze(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, words)
}

type drawing struct {
	*evaluator
	sketch
	nesting map[*syntax.Node]int
	open    map[*value]bool // lists that are being drawn, since one can be pushed into itself
	repeats int
}

func (d *drawing) draw(v *value, at place, p pen) pen {
	if v == nil || d.open[v] || !d.spend(len(p.tails)) {
		return p
	}
	switch v.kind {
	case words, excerpt:
		if squeezed := squeeze(v.text); squeezed != "" {
			return d.write(&text{words: v, squeezed: squeezed}, at, p)
		}
	case unknown:
		anyElements := p.lifted()
		anyElements.most = unbounded
		return d.write(&text{}, at, p).or(p).or(anyElements)
	case list, joined:
		d.open[v] = true
		defer delete(d.open, v)
		for _, part := range v.parts {
			p = d.draw(part, at, p)
		}
	case repeated:
		d.open[v], p.most = true, unbounded
		d.repeats++
		defer func() { d.repeats--; delete(d.open, v) }()
		return d.draw(v.parts[0], at, p).or(p)
	case choice:
		return d.choose(v.parts, at, func(option *value, at place) pen { return d.draw(option, at, p) })
	case element:
		return d.choose(v.parts[0].options(), at, func(kind *value, at place) pen { return d.component(v, kind, at, p) })
	default:
	}
	return p
}

func (d *drawing) choose(options []*value, at place, draw func(*value, place) pen) (after pen) {
	outer, choice := at.branch, new(int)
	for way, option := range options {
		if d.repeats == 0 && len(options) > 1 { // Each row of a list can go its own way.
			at.branch = &branch{choice, way, outer}
		}
		if drawn := draw(option, at); way == 0 {
			after = drawn
		} else if d.spend(len(after.tails)) {
			after = after.or(drawn)
		}
	}
	return after
}

func (d *drawing) write(piece *text, at place, p pen) pen {
	if at.parent == nil {
		return p
	}
	piece.in, piece.attribute, piece.branch = at.parent, p.attribute, at.branch
	for _, tail := range p.tails {
		if tail == nil {
			piece.starts = true
		} else {
			tail.next = append(tail.next, piece)
		}
	}
	d.texts, p.tails = append(d.texts, piece), []*text{piece}
	return p
}

func (d *drawing) component(v, kind *value, at place, p pen) pen {
	if kind == nil || kind.is(no) || d.nesting[v.at.node] > maxNesting {
		return p
	}
	if !strings.HasPrefix(v.at.file.Path, kitFolder) {
		at.author, at.looped = v, at.looped || v.looped
	}
	props, name := v.parts[1], packageName(kind)
	_, mayBeItself := props.field("asChild").may()
	switch {
	case kind.is(function):
		at.slot = slotOf(kind, at)
		d.nesting[v.at.node]++
		defer func() { d.nesting[v.at.node]-- }()
		return d.draw(d.call(kind, props), at, p)
	case kind.is(words):
		return d.box(&box{tag: kind.text}, props, at, p)
	case strings.HasPrefix(name, "lucide-react."):
		return d.box(&box{tag: "svg"}, props, at, p)
	case !mayBeItself, slices.ContainsFunc(seeThrough, func(start string) bool { return strings.HasPrefix(name, start) }):
		at.lent = append(slices.Clip(at.lent), props.field("className"))
		return d.draw(props.field("children"), at, p)
	}
	return d.box(&box{tag: knownTags[name], portal: strings.HasSuffix(name, "Portal")}, props, at, p)
}

func (d *drawing) box(made *box, props *value, at place, p pen) pen {
	made.place, made.props, made.least, made.most = at, props, p.least, p.most
	made.classes = append(slices.Clip(at.lent), props.field("className"))
	d.boxes, at.parent, at.lent = append(d.boxes, made), made, nil
	for _, name := range shownAttributes {
		d.draw(props.fields[name], at, pen{attribute: name}.lifted()).lifted()
	}
	for _, name := range sentAttributes {
		d.app.reliesOn(props.fields[name])
	}
	inside, children := pen{}.lifted(), props.field("children")
	if made.tag == "" || made.tag == "form" || made.tag == "body" { // React and Next.js add elements of their own.
		inside.most = unbounded
	}
	if children.is(function) {
		children = d.call(children, anything)
	} else if made.tag == "option" && props.fields["value"] == nil {
		d.app.reliesOn(children)
	}
	d.draw(children, at, inside).lifted()
	if made.tag == "" {
		p.most = unbounded
	} else {
		p.least, p.most = p.least+1, p.most+1
	}
	return p.lifted()
}

// slotOf says where a picture would go, if the component is one of the kit's that stand in for one.
func slotOf(component *value, at place) slot {
	if at.author == nil || at.looped || !strings.HasPrefix(component.at.file.Path, kitFolder) {
		return at.slot
	}
	used := at.author.at.node.Kids[1].Name()
	prop := map[[2]string]string{
		{"AppShell", "Brand"}: "logo", {"Hero", "Picture"}: "image", {"Hero", "Pattern"}: "image", {"Picture", "Picture"}: "src",
	}[[2]string{used, component.text}]
	if prop == "" || prop != "logo" && at.author.parts[1].field(prop) != nil {
		return at.slot
	}
	return slot{at.author.at, prop}
}
