package view

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// The limits of what the studio shows of a file. The download always has all of it.
const (
	maxColouredBytes = 64 << 10
	maxPatchLines    = 1500
)

var tokenClasses = map[chroma.TokenType]string{
	chroma.Keyword: "keyword", chroma.Comment: "comment", chroma.LiteralString: "string", chroma.LiteralNumber: "number",
	chroma.NameTag: "tag", chroma.NameAttribute: "attribute", chroma.NameFunction: "attribute", chroma.NameClass: "tag",
}

func tokenClass(token chroma.Token) string {
	for _, kind := range []chroma.TokenType{token.Type, token.Type.SubCategory(), token.Type.Category()} {
		if class, ok := tokenClasses[kind]; ok {
			return class
		}
	}
	return ""
}

// sourceLines splits a file into lines of tokens.
func sourceLines(name string, content []byte) [][]chroma.Token {
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	tokens := []chroma.Token{{Type: chroma.Text, Value: text}}
	if lexer := lexers.Match(path.Base(name)); lexer != nil && len(text) <= maxColouredBytes {
		if coloured, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, text); err == nil {
			tokens = coloured
		}
	}
	return chroma.SplitTokensIntoLines(tokens)
}

type patchLine struct{ class, text string }

// patch is a unified diff without its header.
type patch struct {
	lines                  []patchLine
	added, removed, unseen int
}

func readPatch(unified string) (p patch) {
	inHunk := false
	for line := range strings.Lines(unified) {
		class := map[byte]string{'@': "hunk", '+': "added", '-': "removed"}[line[0]]
		inHunk = inHunk || class == "hunk"
		if !inHunk {
			continue
		}
		switch class {
		case "added":
			p.added++
		case "removed":
			p.removed++
		}
		if len(p.lines) < maxPatchLines {
			p.lines = append(p.lines, patchLine{class, excerpt(line)})
		} else {
			p.unseen++
		}
	}
	return p
}

// folder is one group of a file list.
type folder struct {
	name  string
	paths []string
}

// folders groups sorted paths by their folder, with the top level last.
func folders(paths []string) (groups []folder) {
	places := map[string]int{}
	var top folder
	for _, name := range paths {
		dir := path.Dir(name)
		if dir == "." {
			top.paths = append(top.paths, name)
			continue
		}
		if _, ok := places[dir]; !ok {
			places[dir] = len(groups)
			groups = append(groups, folder{name: dir})
		}
		groups[places[dir]].paths = append(groups[places[dir]].paths, name)
	}
	return append(groups, top)
}
