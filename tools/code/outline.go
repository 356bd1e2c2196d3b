package code

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

const (
	maxOutlineFiles   = 200 // beyond which folders are folded
	maxOutlineExports = 12
	maxShownBytes     = 90_000
)

// A quick reading is enough here: the outline only helps the model choose what to read.
var exportedName = regexp.MustCompile(`(?m)^export\s+(?:default\s+)?(?:async\s+)?(?:function\*?|const|let|class|type|interface|` +
	`enum)\s+([\w$]+)`)

// Outline lists a project's files with their sizes and exports. Its length is bounded, whatever the project's.
func Outline(tree spec.Tree) string { return outline(tree, "") }

func outline(tree spec.Tree, folder string) string {
	var names []string
	depth := 0
	for _, name := range tree.Paths() {
		if strings.HasPrefix(name, folder) && !Hidden(name) {
			names = append(names, name)
			depth = max(depth, strings.Count(name, "/"))
		}
	}
	entries, counts := foldAt(names, depth)
	for len(entries) > maxOutlineFiles && depth > strings.Count(folder, "/") {
		depth--
		entries, counts = foldAt(names, depth)
	}
	var text strings.Builder
	for index, entry := range entries {
		switch {
		case index == maxOutlineFiles:
			return text.String() + fmt.Sprintf("[%d more; find them with search_files]\n", len(entries)-index)
		case strings.HasSuffix(entry, "/"):
			fmt.Fprintf(&text, "%s (%d files)\n", entry, counts[entry])
		default:
			text.WriteString(describe(entry, tree[entry]) + "\n")
		}
	}
	return text.String()
}

// foldAt puts each name that lies more than depth folders down under its folder.
func foldAt(names []string, depth int) (entries []string, counts map[string]int) {
	counts = map[string]int{}
	for _, name := range names {
		if parts := strings.Split(name, "/"); len(parts) > depth+1 {
			name = path.Join(parts[:depth+1]...) + "/"
		}
		counts[name]++
		if counts[name] == 1 {
			entries = append(entries, name)
		}
	}
	return entries, counts
}

func describe(name string, content []byte) string {
	if !IsText(content) {
		return fmt.Sprintf("%s (%d bytes)", name, len(content))
	}
	line := fmt.Sprintf("%s (%d lines)", name, bytes.Count(bytes.TrimSuffix(content, []byte("\n")), []byte("\n"))+1)
	if IsScript(name) {
		for i, match := range exportedName.FindAllSubmatch(content, maxOutlineExports+1) {
			if i == maxOutlineExports {
				return line + " and more"
			}
			line += " " + string(match[1])
		}
	}
	return line
}

// Context is the outline, followed by as many of the named files as the model has room for.
func Context(reader model.Facts, tree spec.Tree, shown []string) string {
	var text strings.Builder
	text.WriteString("Outline of the project:\n" + Outline(tree))
	room := reader.Share(model.FilesShare, maxShownBytes)
	for _, name := range shown {
		content, exists := tree[name]
		if !exists || Hidden(name) || !IsText(content) {
			continue
		}
		if excerpt := excerptOf(Plain(content), 1, maxReadBytes); len(excerpt) <= room {
			room -= len(excerpt)
			fmt.Fprintf(&text, "\n<file path=%q>\n%s</file>\n", name, excerpt)
		}
	}
	return text.String()
}
