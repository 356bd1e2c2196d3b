package refero_test

import (
	"context"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/tools/refero"
	"github.com/eveable/eveable/tools/refero/referotest"
)

var (
	site         = refero.Query{Text: "calm botanical shop"}
	searchStyles = mcp.NewTool("refero_search_styles", mcp.WithString("query"))
)

func tools(references []refero.Reference) (names []string) {
	for _, reference := range references {
		names = append(names, reference.Tool)
	}
	return names
}

func TestSitesGetStylesAndAppsAlsoScreens(t *testing.T) {
	api := referotest.Start(t)
	client := refero.New(api.Options())
	require.NoError(t, client.Check(t.Context()))
	assert.Empty(t, api.Calls(), "a connection test spends no quota")

	references, err := client.Gather(t.Context(), site)
	require.NoError(t, err)
	assert.Equal(t, []string{"refero_search_styles", "refero_get_style", "refero_get_style"}, tools(references))
	assert.Equal(t, map[string]any{"style_id": referotest.ID(2)}, api.Calls()[2].Arguments)

	references, err = client.Gather(t.Context(), refero.Query{Text: "kanban", App: true})
	require.NoError(t, err)
	require.Len(t, references, 4)
	assert.Contains(t, references[3].Text, referotest.ScreenTitle)
}

func TestRenamedToolsAndMarkdownReplies(t *testing.T) {
	api := referotest.Start(t)
	api.Remove("refero_get_style")
	api.Set(searchStyles, referotest.Text("1. **Quiet** ("+referotest.ID(7)+")"))
	api.Set(mcp.NewTool("refero_get_styles", mcp.WithArray("style_id", mcp.Required())), referotest.Text("Serif."))

	references, err := refero.New(api.Options()).Gather(t.Context(), site)
	require.NoError(t, err)
	assert.Equal(t, refero.Reference{Tool: "refero_get_styles", Text: "Serif."}, references[1])
	assert.Equal(t, map[string]any{"style_id": []any{referotest.ID(7)}}, api.Calls()[1].Arguments)
}

func TestLongRepliesAreBounded(t *testing.T) {
	api := referotest.Start(t)
	long := referotest.Text(referotest.ID(1) + " " + referotest.ID(2) + " " + referotest.ID(3) + " " + strings.Repeat("色", 20_000))
	api.Set(searchStyles, long)
	api.Set(mcp.NewTool("refero_get_style", mcp.WithString("style_id")), long)
	api.Set(mcp.NewTool("refero_search_screens", mcp.WithString("query")), long)

	references, err := refero.New(api.Options()).Gather(t.Context(), refero.Query{Text: "x", App: true})
	require.NoError(t, err)
	total := 0
	for _, reference := range references {
		assert.True(t, utf8.ValidString(reference.Text))
		total += len(reference.Text)
	}
	assert.LessOrEqual(t, total, 16_000)
	assert.Len(t, api.Calls(), 4)
}

func TestEveryWayOfFailingIsAnError(t *testing.T) {
	_, err := refero.New(refero.Options{}).Gather(t.Context(), site)
	require.ErrorIs(t, err, refero.ErrNotConfigured)

	api := referotest.Start(t)
	require.Error(t, refero.New(refero.Options{URL: api.URL, APIKey: "wrong"}).Check(t.Context()))

	api.Remove("refero_search_screens")
	api.Set(searchStyles, referotest.Text(`{"records":[]}`))
	_, err = refero.New(api.Options()).Gather(t.Context(), site)
	require.ErrorIs(t, err, refero.ErrNothingFound)

	api.Set(searchStyles, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultError("quota spent for " + api.Key), nil
	})
	_, err = refero.New(api.Options()).Gather(t.Context(), site)
	require.ErrorContains(t, err, "quota spent for [redacted]")

	api.Remove("refero_search_styles")
	require.ErrorContains(t, refero.New(api.Options()).Check(t.Context()), "no search")
}

func TestASilentServerMeetsTheDeadline(t *testing.T) {
	api := referotest.Start(t)
	api.Remove("refero_search_screens")
	api.Set(searchStyles, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		<-t.Context().Done()
		return nil, t.Context().Err()
	})
	options := api.Options()
	options.Timeout = 50 * time.Millisecond
	_, err := refero.New(options).Gather(t.Context(), site)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}
