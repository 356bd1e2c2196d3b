package onpage_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/eveable/eveable/agent/onpage"
	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/sandboxtest"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
	"github.com/eveable/eveable/tools/origin"
	"github.com/eveable/eveable/tools/stillpage"
)

// runsOf describes each run of text of a page, but for the marks of placeholders and people's initials.
func runsOf(t *testing.T, page []byte) (runs []origin.Element) {
	var visit func(element *html.Node, chain []origin.Node)
	visit = func(element *html.Node, chain []origin.Node) {
		index := 0
		for child := range element.ChildNodes() {
			if child.Type == html.TextNode && strings.Trim(child.Data, " \n:/") != "" {
				runs = append(runs, origin.Element{Node: chain[0], Ancestors: chain[1:], Text: child.Data})
			} else if child.Type == html.ElementNode {
				node := origin.Node{Tag: child.Data, Index: new(index)}
				for _, attribute := range child.Attr {
					switch attribute.Key {
					case "id":
						node.ID = attribute.Val
					case "class":
						node.Classes = strings.Fields(attribute.Val)
					}
				}
				index++
				if !slices.ContainsFunc(append([]string{node.Tag}, node.Classes...), func(name string) bool {
					return slices.Contains([]string{"head", "script", "style", "placeholder", "monogram", "skip"}, name)
				}) {
					visit(child, append([]origin.Node{node}, chain...))
				}
			}
		}
	}
	document, err := html.Parse(bytes.NewReader(page))
	require.NoError(t, err)
	visit(document.LastChild, nil)
	return runs
}

// The real blocks draw each sample, every text is clicked and given a number, and the blocks draw the result.
func TestEveryTextOfTheSampleSitesChangesWhereItWasClicked(t *testing.T) {
	provider, samples := sandboxtest.Provider(t), sitetest.Samples()
	var versions []onpage.Version
	var projects []spec.Tree
	for _, sample := range samples {
		versions = append(versions, versionOf(t, sample.Site))
		projects = append(projects, versions[len(versions)-1].Files)
	}
	pages, err := stillpage.Draw(t.Context(), provider, projects...)
	require.NoError(t, err)
	for _, asCode := range []bool{false, true} {
		wanted, placed, all := make([][]string, len(samples)), 0, 0
		for i, version := range versions {
			if asCode {
				version.Source.Site = nil
			}
			var edits []onpage.Edit
			for _, run := range runsOf(t, pages[i]) {
				place := version.Locate(t.Context(), run, noData)
				at := slices.IndexFunc(edits, func(edit onpage.Edit) bool { return edit.Target == place.Target })
				all++
				if place.Target == "" {
					assert.True(t, asCode, "%s: %q: %s", samples[i].Name, run.Text, place.Reason)
					wanted[i] = append(wanted[i], "")
					continue
				} else if at < 0 {
					at, edits = len(edits), append(edits, text(place.Target, fmt.Sprint(place.Text, "·", len(edits))))
				}
				placed, wanted[i] = placed+1, append(wanted[i], place.Before+edits[at].Text+place.After)
			}
			change, err := version.Change(edits, "")
			require.NoError(t, err, samples[i].Name)
			projects[i] = handedit.Applied(version.Files, change.Files)
			if !asCode {
				projects[i] = versionOf(t, *change.Site).Files
			}
		}
		t.Logf("as code: %t; %d of %d runs were placed", asCode, placed, all)
		assert.Greater(t, placed, all*9/10)
		changed, err := stillpage.Draw(t.Context(), provider, projects...)
		require.NoError(t, err)
		for i, page := range changed {
			runs := runsOf(t, page)
			require.Len(t, runs, len(wanted[i]), samples[i].Name)
			for j, run := range runs {
				assert.True(t, wanted[i][j] == "" || wanted[i][j] == run.Text, "%s: %q is not %q", samples[i].Name, run.Text, wanted[i][j])
			}
		}
	}
}
