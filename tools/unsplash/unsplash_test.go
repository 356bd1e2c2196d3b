package unsplash_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/tools/unsplash"
	"github.com/eveable/eveable/tools/unsplash/unsplashtest"
)

func TestSearchCreditsAndTracks(t *testing.T) {
	api := unsplashtest.Start(t)
	client := unsplash.New(api.Options())

	result, err := client.Search(t.Context(), unsplash.Query{Query: "ferns & moss #1", Orientation: "portrait"})
	require.NoError(t, err)
	require.Len(t, result.Photos, 6)
	assert.Equal(t, "ferns & moss #1", api.Searches()[0].Get("query"))
	assert.Equal(t, "portrait", api.Searches()[0].Get("orientation"))

	photo := result.Photos[0]
	assert.Equal(t, "https://unsplash.com/@stand-in?utm_medium=referral&utm_source=eveable", photo.PhotographerURL)
	assert.Equal(t, "https://unsplash.com/?utm_medium=referral&utm_source=eveable", photo.UnsplashURL)
	assert.Equal(t, "https://images.unsplash.com/photo-1?auto=format&fit=max&ixid=photo-1&w=640", photo.Sized(640))
	assert.Empty(t, api.Downloads(), "finding a photo is not using it")

	require.NoError(t, client.TrackDownload(t.Context(), photo))
	assert.Equal(t, []string{photo.ID}, api.Downloads())
}

func TestKeyStaysWithItsOwnHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("another host was called")
	}))
	defer other.Close()
	api := unsplashtest.Start(t)
	for _, location := range []string{other.URL + "/photos/a/download", api.URL + "@" + other.Listener.Addr().String(), "/photos/a", ""} {
		err := unsplash.New(api.Options()).TrackDownload(t.Context(), unsplash.Photo{DownloadLocation: location})
		require.ErrorContains(t, err, "not on the configured", location)
	}

	redirecting := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer redirecting.Close()
	require.ErrorContains(t, unsplash.New(unsplash.Options{AccessKey: "k", BaseURL: redirecting.URL}).Check(t.Context()), "302")
}

func TestRateLimitIsRecognisedAndNotHammered(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
		api := unsplashtest.Start(t)
		client := unsplash.New(api.Options())
		api.Exhaust(status)
		require.ErrorIs(t, client.Check(t.Context()), unsplash.ErrRateLimited)
		api.Exhaust(0)
		require.ErrorIs(t, client.Check(t.Context()), unsplash.ErrRateLimited)
		assert.Empty(t, api.Searches())
	}
}

func TestMissingAndWrongKey(t *testing.T) {
	api := unsplashtest.Start(t)
	keyless := unsplash.New(unsplash.Options{BaseURL: api.URL})
	result, err := keyless.Search(t.Context(), unsplash.Query{Query: "tea"})
	require.NoError(t, err)
	assert.False(t, result.Configured)
	assert.Contains(t, result.Message, "UNSPLASH_ACCESS_KEY")
	require.ErrorIs(t, keyless.Check(t.Context()), unsplash.ErrNotConfigured)
	require.ErrorIs(t, unsplash.New(unsplash.Options{AccessKey: "wrong", BaseURL: api.URL}).Check(t.Context()), unsplash.ErrBadKey)
}

func TestBadQueriesCostNoRequest(t *testing.T) {
	api := unsplashtest.Start(t)
	for _, query := range []unsplash.Query{
		{Query: " "}, {Query: strings.Repeat("a", 201)}, {Query: "a", Count: 31}, {Query: "a", Count: -1}, {Query: "a", Orientation: "wide"},
	} {
		_, err := unsplash.New(api.Options()).Search(t.Context(), query)
		require.Error(t, err)
	}
	assert.Empty(t, api.Searches())
}

func TestPhotosThatCannotBeShownOrCreditedAreLeftOut(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"results":[
			{"id":"script","urls":{"regular":"javascript:x"},"user":{"name":"A","links":{"html":"https://unsplash.com/@a"}}},
			{"id":"nameless","urls":{"regular":"https://images.unsplash.com/b"},"user":{}},
			{"id":"good","urls":{"regular":"https://images.unsplash.com/c"},"user":{"name":"C","links":{"html":"https://unsplash.com/@c"}}}]}`)
	}))
	defer api.Close()
	result, err := unsplash.New(unsplash.Options{AccessKey: "k", BaseURL: api.URL}).Search(t.Context(), unsplash.Query{Query: "tea"})
	require.NoError(t, err)
	require.Len(t, result.Photos, 1)
	assert.Equal(t, "good", result.Photos[0].ID)
	assert.Equal(t, "tea", result.Photos[0].Alt)
}
