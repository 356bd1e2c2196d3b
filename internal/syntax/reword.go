package syntax

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrNoRewrite says that no way was found to change one thing in a file and nothing else.
var ErrNoRewrite = errors.New("it is written in a way that cannot be changed safely")

const (
	blanks       = " \t\r\n"
	jsString     = `(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`(?:\\\\.|[^`\\\\])*`)"
	maxPropTries = 50
)

var (
	// The compiler joins the strings of a sum.
	stringSum    = regexp.MustCompile(`(?s)^` + jsString + `(?:\s*\+\s*` + jsString + `)*`)
	oneString    = regexp.MustCompile(`(?s)^` + jsString)
	propString   = regexp.MustCompile(`^(?:"[^"]*"|'[^']*')`)
	templatePart = regexp.MustCompile("(?s)^[`}]((?:\\\\.|[^`\\\\])*?)(?:`|\\$\\{)")
	// What every compiler reads as it stands between tags.
	plainText = regexp.MustCompile(`^[\pL\pM\pN\p{Sc} .,!?:;'’“”()/%+·…–—-]+$`)
	// An entity would be decoded in a prop, and the rest can steer tools that do not parse.
	steering = regexp.MustCompile(`&[#\w]|@jsx|@ts-|sourceMappingURL`)
	lineEnd  = regexp.MustCompile("\r\n|[\n\r\u2028\u2029]")
)

// Strings lists a file's strings, JSX texts and parts of templates. Reword leaves each at its place in the list.
func (f *File) Strings() []*Node { return f.nodes(func(n *Node) bool { return n.Kind == String }) }

// Elements lists a file's JSX elements.
func (f *File) Elements() []*Node { return f.nodes((*Node).IsElement) }

// IsElement reports whether a node is a JSX element, whose kids are the factory, the type, the props and the children.
func (n *Node) IsElement() bool {
	return n.Kind == Call && n.Kids[0].Kind == Ident && n.Kids[0].Text == JSXFactory && len(n.Kids) > 2
}

func (f *File) nodes(wanted func(*Node) bool) (found []*Node) {
	for node := range f.Body.All() {
		if wanted(node) {
			found = append(found, node)
		}
	}
	return found
}

// Start is the offset in the file's source at which a string's or a name's first visible character is.
func (f *File) Start(source []byte, node *Node) (at int) {
	line, column := f.locate(node.offset)
	if ends := lineEnd.FindAllIndex(source, line-1); len(ends) > 0 {
		at = ends[len(ends)-1][1]
	}
	for column > 0 && at < len(source) {
		r, size := utf8.DecodeRune(source[at:])
		at, column = at+size, column-utf16.RuneLen(r)
	}
	return len(source) - len(bytes.TrimLeft(source[at:], blanks))
}

// splice is one way to write a change.
type splice struct {
	start, end int
	with       string
}

// Reword gives one of a file's Strings a new value. The result is parsed again, and taken only if nothing else differs.
func Reword(name string, source []byte, number int, text string) ([]byte, error) {
	file, problem := Parse(name, source)
	if problem != nil {
		return nil, problem
	}
	all := file.Strings()
	if number < 0 || number >= len(all) || !utf8.ValidString(text) {
		return nil, ErrNoRewrite
	}
	ways := spellings(source, file.Start(source, all[number]), text)
	all[number].Text = text
	return firstThat(name, source, ways, func(after *File) bool { return equal(file.Body, after.Body) })
}

func firstThat(name string, source []byte, ways []splice, isRight func(*File) bool) ([]byte, error) {
	for _, way := range ways {
		changed := slices.Concat(source[:way.start], []byte(way.with), source[way.end:])
		if after, problem := Parse(name, changed); problem == nil && isRight(after) {
			return changed, nil
		}
	}
	return nil, ErrNoRewrite
}

func equal(a, b *Node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Kids, b.Kids, equal)
}

// spellings has a way for each thing that the string at an offset may be, since the tree does not say. The most readable come first.
func spellings(source []byte, at int, text string) (ways []splice) {
	rest, quoted := source[at:], Quote(text)
	for _, literal := range []*regexp.Regexp{oneString, stringSum} {
		if found := literal.Find(rest); found != nil {
			ways = append(ways, splice{at, at + len(found), quoted})
		}
	}
	if found := propString.Find(rest); found != nil {
		ways = append(ways, splice{at, at + len(found), quoted}, splice{at, at + len(found), "{" + quoted + "}"})
	}
	if found := templatePart.FindSubmatchIndex(rest); found != nil {
		inner := strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "`", "\\`", "${", `\${`).Replace(quoted[1 : len(quoted)-1])
		ways = append(ways, splice{at + found[2], at + found[3], inner})
	}
	if length := bytes.IndexAny(rest, "<{"); length >= 0 {
		// Blanks around JSX's text are part of it, unless they hold a line break.
		start, end := len(bytes.TrimRight(source[:at], blanks)), at+length
		if bytes.ContainsAny(source[start:at], "\r\n") {
			start = at
		}
		if visible := at + len(bytes.TrimRight(rest[:length], blanks)); bytes.ContainsAny(source[visible:end], "\r\n") {
			end = visible
		}
		if plainText.MatchString(text) {
			ways = append(ways, splice{start, end, text})
		}
		ways = append(ways, splice{start, end, "{" + quoted + "}"})
	}
	return slices.Compact(ways)
}

// Quote writes text as a string of both JavaScript and JSON.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // It is a string.
	return steering.ReplaceAllStringFunc(strings.TrimSuffix(quoted.String(), "\n"), func(found string) string {
		return fmt.Sprintf(`\u%04x%s`, found[0], found[1:])
	})
}

// SetProp gives one of a file's Elements a prop, in place of any of that name. The value is an expression.
func SetProp(name string, source []byte, number int, prop, value string) ([]byte, error) {
	file, problem := Parse(name, source)
	if problem != nil {
		return nil, problem
	}
	all := file.Elements()
	if number < 0 || number >= len(all) || all[number].Kids[1].Kind != Ident {
		return nil, ErrNoRewrite
	}
	element, written := all[number], prop+"={"+value+"}"
	var ways []splice
	if old := takeProp(element, prop); old == nil {
		end := file.Start(source, element.Kids[1])
		for end < len(source) && !strings.ContainsRune(blanks+"/>", rune(source[end])) {
			end++
		}
		ways = []splice{{end, end, " " + written}}
	} else {
		start := file.Start(source, old.Kids[0])
		for end := start; end < len(source) && len(ways) < maxPropTries; end++ {
			if strings.ContainsRune(`}"'`, rune(source[end])) {
				ways = append(ways, splice{start, end + 1, written})
			}
		}
	}
	// An import that only the old value used is dropped from the tree.
	statements := func(f *File) []*Node {
		return slices.DeleteFunc(f.Body.Kids, func(n *Node) bool { return n.Kind == Empty })
	}
	before := statements(file)
	return firstThat(name, source, ways, func(after *File) bool {
		all := after.Elements()
		return number < len(all) && takeProp(all[number], prop) != nil && slices.EqualFunc(before, statements(after), equal)
	})
}

// takeProp takes a prop out of an element's tree, and gives it.
func takeProp(element *Node, prop string) (taken *Node) {
	props := element.Kids[2]
	props.Kind, props.Text = Object, "" // It is null if there are none.
	props.Kids = slices.DeleteFunc(props.Kids, func(kid *Node) bool {
		named := kid.Kind == Property && kid.Kids[0].Text == prop
		if named {
			taken = kid
		}
		return named
	})
	return taken
}
