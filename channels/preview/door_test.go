package preview

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/account"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
)

// lingering is echo, but for a path whose answer goes on until its request ends.
type lingering struct{ begun chan struct{} }

func (l lingering) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path != "/live" {
		return echo{}.RoundTrip(r)
	}
	l.begun <- struct{}{}
	<-r.Context().Done()
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("")), Header: http.Header{}}, nil
}

func TestAMemberAndAClientReachOnePreviewUntilThatIsTakenAway(t *testing.T) {
	ctx := t.Context()
	channel, serve := hostingUnder(t, "previews.example.test", "apps.example.test")
	accounts := must(account.Open(ctx, channel.Store, must(vault.New("key", "")), true))
	channel.Directory.Service, channel.Auth.Accounts = must(url.Parse("https://studio.example.test")), accounts
	app := lingering{make(chan struct{})}
	channel.Transport = func(string) http.RoundTripper { return app }

	owner := must(accounts.SetUp(ctx, must(accounts.SetupCode(ctx)), "ada", "a long enough phrase", "peer"))
	_, code, err := accounts.Invite(ctx, owner.ID, "", false)
	require.NoError(t, err)
	viewer, _, err := accounts.NewToken(ctx, must(accounts.Join(ctx, code, "bo", "a long enough phrase")), "laptop", 0)
	require.NoError(t, err)
	shared, next := store.NewSession(owner.ID, false), store.NewSession(owner.ID, false)
	for _, created := range []store.Session{shared, next} {
		require.NoError(t, channel.Store.Sessions().Create(ctx, created, store.Write{Events: []session.Event{session.InputQueued{}}}))
	}
	project := sharing.Project{Store: channel.Store, Of: shared}
	must(project.Invite(ctx, accounts, "bo", store.Viewer))
	link, _, err := project.NewLink(ctx, owner.ID, "")
	require.NoError(t, err)
	get := func(address, cookie string) *httptest.ResponseRecorder {
		request := httptest.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		request.Header.Set("Cookie", cookie)
		return serve(request)
	}

	for entrance, takeAway := range map[string]func() error{
		must(channel.Entrance(web.WithCredential(httptest.NewRequest(http.MethodGet, "/", nil), viewer), shared, "/")): func() error {
			return channel.Store.Members().Remove(ctx, shared.ID, viewer.User.ID)
		},
		must(channel.ClientEntrance(ctx, link, shared, "/")): func() error { return channel.Store.ClientLinks().Revoke(ctx, shared.ID, link.ID) },
	} {
		cookie, _, _ := strings.Cut(get(entrance, "").Header().Get("Set-Cookie"), ";")
		assert.Equal(t, "/menu|cart=1|", get(channel.URL(shared)+"/menu", cookie+"; cart=1").Body.String())
		assert.Equal(t, http.StatusNotFound, get(channel.URL(next)+"/", cookie).Code)
		assert.Equal(t, http.StatusNotFound, get(strings.Replace(entrance, shared.PreviewName, next.PreviewName, 1), "").Code)

		ended := make(chan *httptest.ResponseRecorder, 1)
		go func() { ended <- get(channel.URL(shared)+"/live", cookie) }()
		<-app.begun
		require.NoError(t, takeAway())
		select {
		case <-ended:
		case <-time.After(10 * time.Second):
			t.Fatal("an open request outlasted its sender's access")
		}
		assert.Equal(t, http.StatusNotFound, get(channel.URL(shared)+"/", cookie).Code)
		assert.Equal(t, http.StatusNotFound, get(entrance, "").Code)
	}
}
