package sharing

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
)

// The limits on comments: a project's number, a link's rate, and the characters of each part.
const (
	MaxComments          = 500
	MaxCommentsPerMinute = 10
	MaxCommentLength     = 2000
	MaxAuthorLength      = 60
	maxPinLength         = 600
)

var tagName = regexp.MustCompile(`^[\w-]{0,60}$`)

// Client is whoever has a link that works.
type Client struct {
	Link store.ClientLink
	Of   store.Session

	store *store.Store
}

// Open gives ErrLinkEnded for any code but a working link's.
func Open(ctx context.Context, database *store.Store, code string) (client Client, err error) {
	client.store = database
	client.Link, err = database.ClientLinks().ByDigest(ctx, digest(strings.ToUpper(strings.TrimSpace(code))))
	if err == nil {
		client.Of, err = database.Sessions().Find(ctx, client.Link.SessionID)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = ErrLinkEnded
	}
	return client, err
}

// Version is the one in the preview, or 0.
func (c Client) Version(ctx context.Context) (int, error) {
	state, err := c.store.Sessions().State(ctx, c.Of.ID)
	if err != nil {
		return 0, err
	}
	return state.Preview.Version, nil
}

// Comments are those that came by this link. One client does not see another's, or what the team did with theirs.
func (c Client) Comments(ctx context.Context) ([]store.Comment, error) {
	all, err := c.store.Comments(c.Of.ID).List(ctx, c.Link.ID)
	for i := range all {
		all[i].InputID = ""
	}
	return all, err
}

// Comment adds one.
func (c Client) Comment(ctx context.Context, author, text string, pin store.Pin) (added store.Comment, err error) {
	pin.Path, pin.Selector, pin.Text, pin.Section = cmp.Or(pin.Path, "/"), oneLine(pin.Selector), oneLine(pin.Text), oneLine(pin.Section)
	added = store.Comment{ID: newID("comment_"), Author: oneLine(author), Text: plain(text), Pin: pin, CreatedAt: now()}
	if err := check(added); err != nil {
		return added, err
	}
	added.Version, err = c.Version(ctx)
	if err == nil {
		added.Number, err = c.store.Comments(c.Of.ID).Add(ctx, c.Link.ID, added, MaxComments, MaxCommentsPerMinute)
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		err = ErrLinkEnded
	case errors.Is(err, store.ErrTooFast):
		const reason = "that is a lot of comments at once; wait a minute, then send this again"
		err = &refusal.Error{Status: http.StatusTooManyRequests, Reason: reason, RetryAfter: time.Minute}
	}
	return added, orTooMany(err, MaxComments, "comments", "its owner must delete")
}

func check(comment store.Comment) error {
	pin := comment.Pin
	switch {
	case comment.Author == "":
		return refusal.New(http.StatusBadRequest, "a comment needs your name")
	case comment.Text == "":
		return refusal.New(http.StatusBadRequest, "the comment is empty")
	// The owner's browser is led there.
	case !strings.HasPrefix(pin.Path, "/") || strings.HasPrefix(pin.Path, "//") || strings.ContainsAny(pin.Path, `\?# `) ||
		pin.Path != oneLine(pin.Path):
		return refusal.New(http.StatusBadRequest, "the pin's path is that of a page in the preview, such as /about")
	case !tagName.MatchString(pin.Tag):
		return refusal.New(http.StatusBadRequest, "the pin's tag is an element's name, such as h1")
	}
	for _, part := range []struct {
		name, text string
		limit      int
	}{
		{"comment", comment.Text, MaxCommentLength}, {"name", comment.Author, MaxAuthorLength},
		{"pin's path", pin.Path, maxPinLength}, {"pin's selector", pin.Selector, maxPinLength},
		{"pin's text", pin.Text, maxPinLength}, {"pin's section", pin.Section, maxPinLength},
	} {
		if length := utf8.RuneCountInString(part.text); length > part.limit {
			return refusal.New(http.StatusRequestEntityTooLarge, "the %s has %d characters, and the limit is %d", part.name, length, part.limit)
		}
	}
	return nil
}

// plain drops what a model would read and a person would not see. Joiners stay, since scripts and emoji need them.
func plain(text string) string {
	const zeroWidthNonJoiner, zeroWidthJoiner = '\u200c', '\u200d'
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == zeroWidthNonJoiner, r == zeroWidthJoiner:
			return r
		case r == '\r':
			return '\n'
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n")))
}

func oneLine(text string) string { return strings.Join(strings.Fields(plain(text)), " ") }

func label(text string) string { return session.Title(plain(text)) }
