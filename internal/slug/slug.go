// Package slug makes names that can be the first label of a host name.
package slug

import (
	"cmp"
	"crypto/rand"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// With a hyphen and a suffix, this stays inside the 63 bytes of a label.
const maxBytes = 30

var (
	unsaid     = regexp.MustCompile(`[\pM'’]`)
	notInLabel = regexp.MustCompile(`[^a-z0-9]+`)
)

// Unique is an app's name in lower-case letters, digits and hyphens, then a hyphen and a random suffix.
func Unique(name string, suffixBytes int) string {
	slug := unsaid.ReplaceAllString(strings.ToLower(norm.NFKD.String(name)), "")
	slug = strings.Trim(notInLabel.ReplaceAllString(slug, "-"), "-")
	slug = strings.TrimRight(slug[:min(len(slug), maxBytes)], "-")
	return cmp.Or(slug, "app") + "-" + strings.ToLower(rand.Text()[:suffixBytes])
}
