// Package referotest is a loopback stand-in for Refero's MCP server.
package referotest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/eveable/eveable/tools/refero"
)

// The titles of what the stand-in finds, for tests to look for.
const (
	StyleTitle  = "Quiet Editorial"
	ScreenTitle = "Board with swimlanes"
)

// Call is one tool call that the stand-in received.
type Call struct {
	Tool      string
	Arguments map[string]any
}

// Server is a real MCP server with Refero's tools.
type Server struct {
	URL string
	Key string

	mcp   *server.MCPServer
	mu    sync.Mutex
	calls []Call
}

// Start runs a stand-in until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{Key: rand.Text(), mcp: server.NewMCPServer("refero-stand-in", "1")}
	query := mcp.WithString("query", mcp.Required())
	format := mcp.WithString("response_format", mcp.Enum("md", "json"))
	s.Set(mcp.NewTool("refero_search_styles", query, format), Text(records(StyleTitle, "Bold Grid", "Soft Pastel")))
	s.Set(mcp.NewTool("refero_get_style", mcp.WithString("style_id"), mcp.WithArray("style_ids"), format),
		Text("# "+StyleTitle+"\n"+strings.Repeat("Large serif headings over generous margins, with one accent colour. ", 200)))
	s.Set(mcp.NewTool("refero_search_screens", query, mcp.WithString("platform", mcp.Required(), mcp.Enum("web", "ios")), format),
		Text(records(ScreenTitle)))

	handler := server.NewStreamableHTTPServer(s.mcp)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+s.Key {
			http.Error(w, "invalid token", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	s.URL = listener.URL + "/mcp"
	return s
}

// Options are the client settings that reach the stand-in.
func (s *Server) Options() refero.Options { return refero.Options{URL: s.URL, APIKey: s.Key} }

// Calls lists the tool calls so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Set adds or replaces a tool. A call that lacks a required argument, or has an unknown one, is refused.
func (s *Server) Set(tool mcp.Tool, answer server.ToolHandlerFunc) {
	s.mcp.AddTool(tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments := request.GetArguments()
		s.mu.Lock()
		s.calls = append(s.calls, Call{tool.Name, arguments})
		s.mu.Unlock()
		for _, name := range tool.InputSchema.Required {
			if arguments[name] == nil {
				return mcp.NewToolResultError("missing argument " + name), nil
			}
		}
		for name := range arguments {
			if tool.InputSchema.Properties[name] == nil {
				return mcp.NewToolResultError("unknown argument " + name), nil
			}
		}
		return answer(ctx, request)
	})
}

// Remove takes tools off the list.
func (s *Server) Remove(names ...string) { s.mcp.DeleteTools(names...) }

// Text is a tool that always answers the same.
func Text(text string) server.ToolHandlerFunc {
	return func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(text), nil
	}
}

// ID is the id of the nth record of a search, counted from 1.
func ID(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

func records(titles ...string) string {
	var rows []string
	for i, title := range titles {
		rows = append(rows, fmt.Sprintf(`{"uuid":%q,"title":%q,"url":"https://refero.design/styles/%d"}`, ID(i+1), title, i+1))
	}
	return `{"pagination":{"page":1},"records":[` + strings.Join(rows, ",") + `]}`
}
