package material

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isLetter(r rune) bool { return unicode.IsLetter(r) }

func startsLower(text string) bool { r, _ := utf8.DecodeRuneInString(text); return unicode.IsLower(r) }
func startsUpper(text string) bool { r, _ := utf8.DecodeRuneInString(text); return unicode.IsUpper(r) }

var leftOpen = regexp.MustCompile(`(?i)(?:[,&+]|\pL-|\s(?:and|with|in|on|of|or|the|mit|und|et|de|au|aux|con|y|e))$`)

// runsOn reports whether two lines are one that was too long.
func runsOn(first, second string) bool {
	return leftOpen.MatchString(first) || startsLower(second) && !startsLower(first) || strings.HasPrefix(second, "&")
}

var brokenWord = regexp.MustCompile(`\pL-$`)

func joinLines(first, second string) string {
	if brokenWord.MatchString(first) {
		return first + second
	}
	return strings.TrimSpace(first + " " + second)
}
