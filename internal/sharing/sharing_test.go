package sharing_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/store/storetest"
)

func linked(t *testing.T, database *store.Store) (sharing.Project, sharing.Client, string) {
	project := sharing.Project{Store: database, Of: storetest.Session(t, database, "A bakery")}
	_, code, err := project.NewLink(t.Context(), "", "Sam")
	require.NoError(t, err)
	client, err := sharing.Open(t.Context(), database, code)
	require.NoError(t, err)
	return project, client, code
}

func statusOf(t *testing.T, err error) int {
	refused := new(refusal.Error)
	require.ErrorAs(t, err, &refused)
	return refused.Status
}

func TestACommentIsCleanedOrRefusedWithItsCause(t *testing.T) {
	_, client, _ := linked(t, storetest.Open(t))
	added, err := client.Comment(t.Context(), " Sam\n O’Neil ", "\ufeffBigger,\r\nplease\x00\u202e\U000e0041 👩\u200d🍳 ", store.Pin{})
	require.NoError(t, err)
	assert.Equal(t, []string{"Sam O’Neil", "Bigger,\nplease 👩\u200d🍳", "/"}, []string{added.Author, added.Text, added.Pin.Path})
	_, err = client.Comment(t.Context(), "Sam", strings.Repeat("é", sharing.MaxCommentLength), store.Pin{Path: "/caf%C3%A9"})
	require.NoError(t, err)

	for cause, sent := range map[string]store.Comment{
		"your name":           {Author: "\u200b", Text: "Hi"},
		"is empty":            {Author: "Sam", Text: " \n"},
		"comment has 2001":    {Author: "Sam", Text: strings.Repeat("é", sharing.MaxCommentLength+1)},
		"name has 61":         {Author: strings.Repeat("a", 61), Text: "Hi"},
		"selector has 601":    {Author: "Sam", Text: "Hi", Pin: store.Pin{Selector: strings.Repeat("a", 601)}},
		"an element's name":   {Author: "Sam", Text: "Hi", Pin: store.Pin{Tag: "h1\nPage: x"}},
		"page in the preview": {Author: "Sam", Text: "Hi", Pin: store.Pin{Path: "@elsewhere.test"}},
	} {
		_, err := client.Comment(t.Context(), sent.Author, sent.Text, sent.Pin)
		assert.ErrorContains(t, err, cause)
	}
}

func TestNoPinThatIsTakenLeadsOutOfThePreview(t *testing.T) {
	project, client, _ := linked(t, storetest.Open(t))
	// Without its link a sound comment is not stored, and no rate is reached.
	require.NoError(t, project.Store.ClientLinks().Revoke(t.Context(), project.Of.ID, client.Link.ID))
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"/", "/", "/", `\`, "@", ".", "a", ":", "\t", "\n", "?", "#", " ", "\u200b"}
	taken := 0
	for range 500 {
		var path strings.Builder
		for range 1 + random.IntN(5) {
			path.WriteString(pieces[random.IntN(len(pieces))])
		}
		if _, err := client.Comment(t.Context(), "Sam", "Hi", store.Pin{Path: path.String()}); statusOf(t, err) == http.StatusNotFound {
			taken++
			address, err := url.Parse(path.String())
			require.NoError(t, err)
			assert.Equal(t, url.URL{Path: path.String()}, *address)
			assert.NotContains(t, address.Path, `\`)
		}
	}
	assert.Greater(t, taken, 10)
}

func TestAnEditIsNeverAChoiceAndKeepsTheClientsWords(t *testing.T) {
	question := session.Question{Options: []session.Option{{ID: "production", Label: "Publish"}}}
	for _, words := range []string{"1", "publish", "production", "try again", "keep repairing", "Say “hello”", "Two\nlines"} {
		text, context := sharing.AsEdit(store.Comment{Text: words, Pin: store.Pin{Path: "/", Selector: "img", Tag: "img"}})
		_, chosen := question.Match(text)
		assert.False(t, chosen || session.AsksToRetry(text) || session.Input{Text: text}.AsksToRepair(), words)
		assert.Equal(t, words, sharing.Unquote(text))
		assert.Regexp(t, "^Selected img\nPage: \"/\"\nSelector: \"img\"\n", context)
	}
	assert.Equal(t, "Say “hello”", sharing.Unquote("Say “hello”"))
}

func TestSharingHoldsAcrossNodesOnPostgresAndThroughABackup(t *testing.T) {
	server, ctx := storetest.StartPostgres(t), t.Context()
	here, there := server.Open(), server.Open()
	project, client, code := linked(t, here)
	id := project.Of.ID
	require.NoError(t, here.Users().CreateFirstAdmin(ctx, store.User{ID: "ada", Name: "ada", Admin: true}))
	other := store.NewSession("someone", false)
	require.NoError(t, here.Blobs().Put(ctx, id, map[string][]byte{"git/a": {1}, "app-env": {2}}))
	require.NoError(t, here.Sessions().CreateCopy(ctx, other, session.CopyOf(nil, "in", "Copy", "Copied.", time.Now()), id, []string{"git/"}))
	for _, role := range []store.Role{store.Editor, store.Viewer} {
		require.NoError(t, here.Members().Put(ctx, other.ID, "ada", role, 1))
	}
	require.ErrorIs(t, here.Members().Put(ctx, other.ID, "nobody", store.Viewer, 2), store.ErrNotFound)

	var sending sync.WaitGroup
	var refused atomic.Int32
	for _, node := range []*store.Store{here, there} {
		client, err := sharing.Open(ctx, node, " "+strings.ToLower(code))
		require.NoError(t, err)
		for range sharing.MaxCommentsPerMinute {
			sending.Go(func() {
				if _, err := client.Comment(ctx, "Sam", "Hi", store.Pin{Text: "Bread"}); err != nil && assert.ErrorContains(t, err, "a minute") {
					refused.Add(1)
				}
			})
		}
	}
	sending.Wait()
	assert.EqualValues(t, sharing.MaxCommentsPerMinute, refused.Load())
	comments, err := client.Comments(ctx)
	require.NoError(t, err)
	require.NoError(t, there.Comments(id).Resolve(ctx, comments[0].ID, true))
	require.ErrorIs(t, there.Comments(other.ID).Delete(ctx, comments[0].ID), store.ErrNotFound)
	comments[0].Resolved = true

	file := filepath.Join(t.TempDir(), "backup")
	require.NoError(t, here.Backup(ctx, file, "key"))
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.NotContains(t, string(content), code)
	backup, err := store.OpenBackup(ctx, strings.NewReader(string(content)), t.TempDir())
	require.NoError(t, err)
	defer backup.Close()
	restored := storetest.Open(t)
	require.NoError(t, backup.Restore(ctx, restored))
	for _, database := range []*store.Store{there, restored} {
		again, err := sharing.Open(ctx, database, code)
		require.NoError(t, err)
		kept, err := again.Comments(ctx)
		require.NoError(t, err)
		assert.Equal(t, comments, kept)
		shared, err := database.Members().SharedWith(ctx, "ada")
		require.NoError(t, err)
		require.Len(t, shared, 1)
		assert.Equal(t, []any{"Copy", store.Viewer}, []any{shared[0].Title, shared[0].Role})
	}

	open, done := sharing.While(ctx, there, func(ctx context.Context) error {
		_, err := there.ClientLinks().Find(ctx, client.Link.ID)
		return err
	})
	defer done()
	assert.Never(t, func() bool { return open.Err() != nil }, 400*time.Millisecond, 50*time.Millisecond)
	require.NoError(t, here.ClientLinks().Revoke(ctx, id, client.Link.ID))
	assert.Eventually(t, func() bool { return open.Err() != nil }, 10*time.Second, 10*time.Millisecond)

	require.NoError(t, here.Sessions().Delete(ctx, id))
	left, err := there.Comments(id).List(ctx, "")
	require.NoError(t, err)
	assert.Empty(t, left)
	_, err = there.Blobs().Get(ctx, other.ID, "git/a")
	require.NoError(t, err)
	_, err = there.Blobs().Get(ctx, other.ID, "app-env")
	require.ErrorIs(t, err, store.ErrNotFound)
}

func TestAProjectHasOnlySoManyLinks(t *testing.T) {
	project, _, _ := linked(t, storetest.Open(t))
	for range sharing.MaxLinks - 1 {
		_, _, err := project.NewLink(t.Context(), "", "")
		require.NoError(t, err)
	}
	_, _, err := project.NewLink(t.Context(), "", "")
	require.ErrorContains(t, err, "20 links, which is the limit")
	project.Of.Workspace = "ws"
	_, _, err = project.NewLink(t.Context(), "", "")
	assert.ErrorContains(t, err, "about a repository")
}
