package turn

import "github.com/eveable/eveable/internal/manual"

// Linked makes a link of each of the studio's screens that a text of ours names, as in "the Publishing tab".
func (t *Turn) Linked(text string) string { return manual.Linked(text, t.Links.Studio(), t.Session.ID) }

// PlaceholdersPage opens the on-page editor at a site's placeholders.
func (t *Turn) PlaceholdersPage() string {
	return t.Links.Studio() + "/projects/" + t.Session.ID + "?edit=/placeholders"
}
