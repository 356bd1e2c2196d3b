package material

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extras "github.com/yuin/goldmark/extension/ast"
	gtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var hashes = regexp.MustCompile(`^\s*(#{1,6})\s+`)

func headingStyle(level int) style { return style{size: float64(2*bodySize + 2 - 2*level), bold: true} }

func plainLines(text string) []line {
	var read page
	for typed := range strings.SplitSeq(text, "\n") {
		part := span{strings.ReplaceAll(typed, "|", "\t"), style{size: bodySize}}
		if marks := hashes.FindStringSubmatch(typed); marks != nil {
			part = span{typed[len(marks[0]):], headingStyle(len(marks[1]))}
		}
		read.add(part)
	}
	return read.lines
}

func markdownLines(text string) []line {
	source := []byte(text)
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	var read page
	var walk func(parent ast.Node, in style, depth int)
	walk = func(parent ast.Node, in style, depth int) {
		for block := parent.FirstChild(); block != nil; block = block.NextSibling() {
			switch block := block.(type) {
			case *ast.Heading:
				read.add(inlineSpans(block, source, headingStyle(block.Level))...)
			case *ast.Paragraph, *ast.TextBlock, *extras.TableRow, *extras.TableHeader:
				read.add(inlineSpans(block, source, in)...)
				// One item's parts may each be a paragraph, but several lines are a whole.
				read.blank = read.blank || block.Kind() == ast.KindParagraph && block.Lines().Len() > 2
			case *ast.CodeBlock, *ast.FencedCodeBlock:
				read.add(span{string(block.Lines().Value(source)), in})
			case *ast.ThematicBreak:
				read.blank = true
			case *ast.List:
				walk(block, style{size: bodySize - float64(min(depth, 1))}, depth+1)
				read.blank = depth == 0
			default:
				walk(block, in, depth)
				read.blank = read.blank || block.Kind() == extras.KindTable
			}
		}
	}
	walk(parser.Parse(gtext.NewReader(source)), style{size: bodySize}, 0)
	return read.lines
}

func inlineSpans(parent ast.Node, source []byte, in style) (spans []span) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := in
		switch node := node.(type) {
		case *ast.Text:
			text := html.UnescapeString(string(util.UnescapePunctuations(node.Value(source))))
			if node.SoftLineBreak() || node.HardLineBreak() {
				text += "\n"
			}
			spans = append(spans, span{text, in})
		case *ast.AutoLink:
			spans = append(spans, span{string(node.Label(source)), in})
		case *ast.RawHTML:
			spans = append(spans, span{" ", in})
		case *ast.Emphasis:
			inner.bold, inner.italic = in.bold || node.Level == 2, in.italic || node.Level == 1
		case *extras.Strikethrough, *ast.Image:
			continue
		}
		spans = append(spans, inlineSpans(node, source, inner)...)
		if node.Kind() == extras.KindTableCell {
			spans = append(spans, span{"\t", in})
		}
	}
	return spans
}
