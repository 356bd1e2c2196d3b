package code

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\xef\xbb\xbf"

var (
	lockfiles    = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"}
	buildFolders = []string{"node_modules/", ".next/", "out/", "dist/", "coverage/", "drizzle/meta/"}
)

// Hidden reports whether a file is a lockfile or build output, which never enters a prompt.
func Hidden(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(lockfiles, path.Base(name)) || strings.HasSuffix(name, ".tsbuildinfo") ||
		slices.ContainsFunc(buildFolders, func(folder string) bool { return strings.HasPrefix(name, folder) })
}

// IsText reports whether a model can read content.
func IsText(content []byte) bool { return utf8.Valid(content) && !bytes.Contains(content, []byte{0}) }

// Plain is content without a byte order mark, and with "\n" line ends.
func Plain(content []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(content), byteOrderMark), "\r\n", "\n")
}

// SavedLike encodes text with the byte order mark and line ends of original. Where those are mixed, a line that is kept keeps its own.
func SavedLike(original []byte, text string) []byte {
	body, marked := strings.CutPrefix(string(original), byteOrderMark)
	usual, ends := "\n", map[string][]string{}
	if 2*strings.Count(body, "\r\n") > strings.Count(body, "\n") {
		usual = "\r\n"
	}
	for line := range strings.Lines(body) {
		if bare, ended := strings.CutSuffix(line, "\n"); ended {
			bare = strings.TrimSuffix(bare, "\r")
			ends[bare] = append(ends[bare], line[len(bare):])
		}
	}
	saved := []byte{}
	if marked {
		saved = append(saved, byteOrderMark...)
	}
	for line := range strings.Lines(Plain([]byte(text))) {
		bare, ended := strings.CutSuffix(line, "\n")
		saved = append(saved, bare...)
		if own := ends[bare]; ended && len(own) > 0 {
			saved, ends[bare] = append(saved, own[0]...), own[1:]
		} else if ended {
			saved = append(saved, usual...)
		}
	}
	return saved
}
