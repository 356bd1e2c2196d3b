// Package unsplashtest is a loopback stand-in for the Unsplash API.
package unsplashtest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/eveable/eveable/tools/unsplash"
)

// Server answers every search with as many photos as were asked for.
// Their addresses have the form of Unsplash's own and lead nowhere.
type Server struct {
	URL string
	Key string

	mu        sync.Mutex
	searches  []url.Values
	downloads []string
	served    int
	exhausted int
}

// Start runs a stand-in until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{Key: rand.Text()}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /search/photos", s.guard(s.search))
	routes.HandleFunc("GET /photos/{id}/download", s.guard(s.download))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Options are the client settings that reach the stand-in.
func (s *Server) Options() unsplash.Options {
	return unsplash.Options{AccessKey: s.Key, BaseURL: s.URL}
}

// Searches lists the parameters of each search so far.
func (s *Server) Searches() []url.Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.searches)
}

// Downloads lists the ids of the photos whose use was reported.
func (s *Server) Downloads() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.downloads)
}

// Exhaust makes later requests run into the rate limit, with status 403 or 429. Zero lifts it.
func (s *Server) Exhaust(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.exhausted = status
}

type object = map[string]any

func (s *Server) guard(answer func(*http.Request) (int, object)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.exhausted != 0 {
			http.Error(w, "Rate Limit Exceeded", s.exhausted)
			return
		}
		status, body := http.StatusUnauthorized, object{"errors": []string{"OAuth error: The access token is invalid"}}
		if r.Header.Get("Authorization") == "Client-ID "+s.Key {
			status, body = answer(r)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
}

func (s *Server) search(r *http.Request) (int, object) {
	s.searches = append(s.searches, r.URL.Query())
	count, _ := strconv.Atoi(r.FormValue("per_page"))
	photos := []object{}
	for range count {
		s.served++
		id := fmt.Sprintf("photo-%d", s.served)
		image := "https://images.unsplash.com/" + id + "?ixid=" + id
		photos = append(photos, object{
			"id": id, "width": 4000, "height": 3000, "description": nil,
			"alt_description": "a view of " + r.FormValue("query"),
			"urls":            object{"regular": image + "&w=1080", "thumb": image + "&w=200"},
			"links":           object{"download_location": s.URL + "/photos/" + id + "/download?ixid=" + id},
			"user":            object{"name": "Stand-in Photographer", "links": object{"html": "https://unsplash.com/@stand-in"}},
		})
	}
	return http.StatusOK, object{"total": count, "total_pages": 1, "results": photos}
}

func (s *Server) download(r *http.Request) (int, object) {
	if r.FormValue("ixid") != r.PathValue("id") {
		return http.StatusBadRequest, object{"errors": []string{"The query was changed"}}
	}
	s.downloads = append(s.downloads, r.PathValue("id"))
	return http.StatusOK, object{"url": "https://images.unsplash.com/" + r.PathValue("id")}
}
