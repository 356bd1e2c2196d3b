package manual

import (
	"regexp"
	"strings"
)

// Tabs gives the path of each of a project's tabs that the manual may name, by its label.
var Tabs = map[string]string{
	"Publishing": "deployments", "Versions": "versions", "Inbox": "inbox", "Manage": "manage", "Files": "files", "Cost": "cost",
	"Security": "security", "Screenshots": "screenshots", "Requirements": "requirements", "Instructions": "instructions",
}

var namedTab = regexp.MustCompile(`(?:\*\*)?\b([A-Z]\w+)(?:\*\*)? tab\b`)

// Linked makes a Markdown link of each screen that a text names, as in "the Inbox tab" or "**Settings**".
func Linked(text, studio, projectID string) string {
	text = namedTab.ReplaceAllStringFunc(text, func(words string) string {
		label := namedTab.FindStringSubmatch(words)[1]
		if Tabs[label] == "" {
			return words
		}
		return "[" + label + " tab](" + studio + "/projects/" + projectID + "/" + Tabs[label] + ")"
	})
	return strings.ReplaceAll(text, "**Settings**", "[Settings]("+studio+"/settings)")
}
