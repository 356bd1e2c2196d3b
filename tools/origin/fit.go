package origin

import (
	"slices"
	"strings"
)

// What it costs to take an element of the page for a box. A wrong index only decides between boxes that look alike.
const (
	wrongIndex = 1
	wrongLook  = 1000
	maxCost    = 4*wrongLook - 1
	noFit      = 1 << 30
	// A package's component draws at most this many elements around its children.
	maxWrappers = 3
)

// fitting compares an element and its ancestors with boxes and theirs.
type fitting struct {
	chain []Node
	// styled says that the client told of classes.
	styled  bool
	costs   map[step]int
	classes map[*box]map[string]bool
}

type step struct {
	box   *box
	depth int
}

func newFitting(chain []Node) *fitting {
	styled := slices.ContainsFunc(chain, func(node Node) bool { return len(node.Classes) > 0 })
	return &fitting{chain, styled, map[step]int{}, map[*box]map[string]bool{}}
}

func (f *fitting) cost(b *box, depth int) int {
	if depth == len(f.chain) {
		return 0
	} else if b == nil {
		return noFit
	}
	cost, known := f.costs[step{b, depth}]
	if !known {
		cost = min(f.measure(b, depth), noFit)
		f.costs[step{b, depth}] = cost
	}
	return cost
}

func (f *fitting) measure(b *box, depth int) int {
	node := f.chain[depth]
	if b.portal {
		return wrongLook
	} else if b.tag == "" {
		least, spent := f.cost(b.parent, depth), 0
		for i := depth; i < min(depth+maxWrappers, len(f.chain)); i++ {
			if len(f.chain[i].Classes) == 0 || !f.looksLike(b, f.chain[i]) {
				spent += wrongLook
			}
			least = min(least, spent+f.cost(b.parent, i+1))
		}
		return least
	}
	if id := b.props.field("id"); !strings.EqualFold(b.tag, node.Tag) || node.ID != "" && id.is(words) && id.text != node.ID {
		return noFit
	}
	cost := f.cost(b.parent, depth+1)
	if f.styled && cost < noFit && b.tag != "body" && b.tag != "html" && !f.looksLike(b, node) {
		cost += wrongLook
	}
	if node.Index != nil && b.tag != "body" && (*node.Index < b.least || *node.Index > b.most) {
		cost += wrongIndex
	}
	return cost
}

// looksLike reports whether the element has no class that the box cannot have, and all that it always has.
func (f *fitting) looksLike(b *box, node Node) bool {
	if f.classes[b] == nil {
		f.classes[b] = map[string]bool{}
		addClasses(f.classes[b], of(list, b.classes...), map[*value]bool{})
	}
	if own := b.props.field("className"); own.is(words) {
		for class := range strings.FieldsSeq(own.text) {
			if !slices.Contains(node.Classes, class) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(node.Classes, func(class string) bool { return !f.classes[b][class] && !strings.HasPrefix(class, "lucide") })
}

// addClasses takes every word that goes into a value, through whichever function.
func addClasses(classes map[string]bool, from *value, seen map[*value]bool) {
	if from == nil || seen[from] || from.is(element) {
		return
	}
	seen[from] = true
	named := []string{from.text}
	for name, field := range from.fields {
		named = append(named, name)
		addClasses(classes, field, seen)
	}
	for class := range strings.FieldsSeq(strings.Join(named, " ")) {
		classes[class] = true
	}
	for _, part := range from.parts {
		addClasses(classes, part, seen)
	}
}

// best keeps the entries that cost least.
func best[T any](all []T, cost func(T) int) (kept []T, least int) {
	least = noFit
	for _, one := range all {
		if spent := cost(one); spent < least {
			kept, least = []T{one}, spent
		} else if spent == least && spent < noFit {
			kept = append(kept, one)
		}
	}
	return kept, least
}
