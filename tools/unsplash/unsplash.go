// Package unsplash is the search_unsplash_images tool: photo search, credits and download tracking.
package unsplash

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// How the tool is presented to a model.
const (
	ToolName        = "search_unsplash_images"
	ToolDescription = "Search Unsplash for photos. Show a photo by its url in a plain <img>, " +
		"and credit it with links to photographerUrl and unsplashUrl."
)

// DefaultBaseURL is Unsplash's own API.
const DefaultBaseURL = "https://api.unsplash.com"

const (
	defaultCount   = 6
	maxCount       = 30
	maxQueryBytes  = 200
	maxReplyBytes  = 4 << 20
	requestTimeout = 10 * time.Second
	// The allowance is hourly and Unsplash does not say when it renews, so a refusal is believed for this long.
	rateLimitPause = 5 * time.Minute
)

// The refusals that a caller may want to tell apart.
var (
	ErrNotConfigured = errors.New("UNSPLASH_ACCESS_KEY is not set")
	ErrBadKey        = errors.New("the key in UNSPLASH_ACCESS_KEY was refused")
	ErrRateLimited   = errors.New("this hour's Unsplash requests are used up")
)

var orientations = []string{"", "landscape", "portrait", "squarish"}

// Options are the settings of a Client.
type Options struct {
	AccessKey string
	BaseURL   string // DefaultBaseURL if empty
}

// Client talks to one Unsplash API. It is safe for concurrent use.
type Client struct {
	key, base string
	http      *http.Client

	mu          sync.Mutex
	pausedUntil time.Time
}

// New makes a client. Without a key, searches report that and find nothing.
func New(options Options) *Client {
	return &Client{
		key:  strings.TrimSpace(options.AccessKey),
		base: strings.TrimRight(cmp.Or(options.BaseURL, DefaultBaseURL), "/"),
		http: &http.Client{
			Timeout: requestTimeout,
			// A redirect would carry the key to another port or subdomain.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Configured reports whether there is a key.
func (c *Client) Configured() bool { return c.key != "" }

// Check tests the key with the smallest possible search.
func (c *Client) Check(ctx context.Context) error {
	if !c.Configured() {
		return ErrNotConfigured
	}
	_, err := c.Search(ctx, Query{Query: "sky", Count: 1})
	return err
}

// Query is the tool's input.
type Query struct {
	Query       string `json:"query" jsonschema:"minLength=1,maxLength=200" jsonschema_description:"A few English words naming what the photo shows."`
	Count       int    `json:"count,omitempty" jsonschema:"minimum=1,maximum=30"`
	Orientation string `json:"orientation,omitempty" jsonschema:"enum=landscape,enum=portrait,enum=squarish"`
}

// Result is the tool's output.
type Result struct {
	Configured bool    `json:"configured"`
	Query      string  `json:"query"`
	Message    string  `json:"message"`
	Photos     []Photo `json:"photos"`
}

// Search finds photos that can be shown and credited.
func (c *Client) Search(ctx context.Context, query Query) (Result, error) {
	result := Result{Configured: c.Configured(), Query: strings.TrimSpace(query.Query), Photos: []Photo{}}
	count := cmp.Or(query.Count, defaultCount)
	switch {
	case result.Query == "" || len(result.Query) > maxQueryBytes:
		return result, fmt.Errorf("an image query needs 1 to %d bytes", maxQueryBytes)
	case count < 1 || count > maxCount:
		return result, fmt.Errorf("count must be from 1 to %d", maxCount)
	case !slices.Contains(orientations, query.Orientation):
		return result, errors.New("orientation must be landscape, portrait or squarish")
	case !result.Configured:
		result.Message = "UNSPLASH_ACCESS_KEY is not set, so there are no photos. Use local artwork, and never guess a URL."
		return result, nil
	}

	params := url.Values{"query": {result.Query}, "per_page": {strconv.Itoa(count)}, "content_filter": {"high"}}
	if query.Orientation != "" {
		params.Set("orientation", query.Orientation)
	}
	body, err := c.get(ctx, c.base+"/search/photos?"+params.Encode())
	if err != nil {
		return result, fmt.Errorf("searching Unsplash: %w", err)
	}
	var reply struct {
		Results []wirePhoto `json:"results"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return result, fmt.Errorf("reading Unsplash's reply: %w", err)
	}
	for _, found := range reply.Results {
		if photo, ok := found.photo(result.Query); ok && len(result.Photos) < count {
			result.Photos = append(result.Photos, photo)
		}
	}
	result.Message = fmt.Sprintf("Photos found: %d.", len(result.Photos))
	return result, nil
}

// TrackDownload tells Unsplash that a photo was picked for a page, as its terms require.
// The call carries the key, so a location on any other host than the API's is refused.
func (c *Client) TrackDownload(ctx context.Context, photo Photo) error {
	if !c.Configured() {
		return ErrNotConfigured
	}
	if origin(photo.DownloadLocation) == "" || origin(photo.DownloadLocation) != origin(c.base) {
		return fmt.Errorf("the download location of photo %q is not on the configured Unsplash API", photo.ID)
	}
	if _, err := c.get(ctx, photo.DownloadLocation); err != nil {
		return fmt.Errorf("reporting the use of photo %q: %w", photo.ID, err)
	}
	return nil
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil {
		return ""
	}
	return strings.ToLower(parsed.Scheme + "://" + parsed.Host)
}

func (c *Client) get(ctx context.Context, address string) ([]byte, error) {
	if c.paused() {
		return nil, ErrRateLimited
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Client-ID "+c.key)
	request.Header.Set("Accept-Version", "v1")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return nil, err
	}

	spent := response.Header.Get("X-Ratelimit-Remaining") == "0"
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		return body, nil
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && (spent || !json.Valid(body)):
		c.pause()
		return nil, ErrRateLimited
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return nil, ErrBadKey
	case status == http.StatusGone:
		return nil, errors.New("the query was taken for spam")
	default:
		return nil, fmt.Errorf("the API answered %s", response.Status)
	}
}

func (c *Client) pause() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pausedUntil = time.Now().Add(rateLimitPause)
}

func (c *Client) paused() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Before(c.pausedUntil)
}
