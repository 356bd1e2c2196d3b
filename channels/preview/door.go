package preview

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/account"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/store"
)

// door is the way into one preview, with accounts. Each refusal is store.ErrNotFound.
type door struct {
	*Channel
	of     store.Session
	origin *url.URL
}

func (d door) cookie(name string) *http.Cookie { return web.Cookie(d.origin, name) }

// check admits a request by its token, or by either of its cookies.
func (d door) check(ctx context.Context, r *http.Request) error {
	if token, ours := ownToken(r); ours {
		by, err := d.Auth.Token(ctx, token)
		return d.admitUser(ctx, by, err)
	}
	// Another preview in the same browser must not borrow a cookie.
	if web.FromAnotherSite(r, d.Directory.Service.Scheme, "document", "iframe") {
		return store.ErrNotFound
	}
	for _, name := range []string{stayCookie, clientCookie} {
		if cookie, none := r.Cookie(d.cookie(name).Name); none == nil {
			if _, err := d.admit(ctx, account.Stay, cookie.Value); !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
	}
	return store.ErrNotFound
}

// admit gives the credential or the client link that a pass stands for, if that still leads here.
func (d door) admit(ctx context.Context, kind account.Pass, pass string) (holder string, err error) {
	holder, err = d.Auth.Accounts.Passes.Holder(kind, d.of.PreviewName, pass)
	if err != nil {
		return "", err
	} else if sharing.IsLink(holder) {
		_, err := d.Store.ClientLinks().Find(ctx, holder) // The pass is sealed to this preview.
		return holder, err
	}
	by, err := d.Auth.Accounts.Passes.Check(ctx, kind, d.of.PreviewName, pass)
	return holder, d.admitUser(ctx, by, err)
}

func (d door) admitUser(ctx context.Context, by store.Credential, err error) error {
	if err == nil {
		_, err = web.UserFrom(by).RoleIn(ctx, d.Store, d.of)
	}
	return err
}

// enter exchanges a ticket for a cookie, and looks for the cookie before going on: a browser that drops it would go round for ever.
func (d door) enter(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	next := d.origin.String() + rooted(query.Get("to"))
	if query.Has("ticket") {
		holder, err := d.admit(r.Context(), account.Ticket, query.Get("ticket"))
		cookie := d.cookie(stayCookie)
		if sharing.IsLink(holder) {
			cookie = d.cookie(clientCookie)
		}
		if err == nil {
			cookie.Value, err = d.Auth.Accounts.Passes.Issue(account.Stay, d.of.PreviewName, holder)
		}
		if err != nil {
			return err
		}
		if cookie.Secure {
			cookie.SameSite, cookie.Partitioned = http.SameSiteNoneMode, true // for the studio's frame
		}
		http.SetCookie(w, cookie)
		query.Del("ticket")
		next = d.origin.String() + entrancePath + "?" + query.Encode()
	} else if err := d.check(r.Context(), r); err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}
