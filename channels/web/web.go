// Package web is what the HTTP channels share: who is asking, which session they may see, and JSON in and out.
package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

// MaxBodyBytes leaves room for two uploads of the largest size in base64.
const MaxBodyBytes = 72 << 20

// User is who sent a request. Without accounts, everyone is the admin with no ID.
type User struct {
	ID    string
	Name  string
	Admin bool
}

// Sees reports whether a user may reach what an owner has.
func (u User) Sees(owner string) bool { return u.Admin || u.ID != "" && u.ID == owner }

// UserFrom is who a credential stands for.
func UserFrom(by store.Credential) User { return User{by.User.ID, by.User.Name, by.User.Admin} }

type credentialKey struct{}

// WithCredential marks a request as admitted.
func WithCredential(r *http.Request, by store.Credential) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), credentialKey{}, by))
}

// WithUser marks a request as admitted without a login or a token.
func WithUser(r *http.Request, user User) *http.Request {
	return WithCredential(r, store.Credential{User: store.User{ID: user.ID, Name: user.Name, Admin: user.Admin}})
}

// CredentialOf is what the server admitted a request with.
func CredentialOf(r *http.Request) store.Credential {
	by, _ := r.Context().Value(credentialKey{}).(store.Credential)
	return by
}

// UserOf is who the server admitted a request as.
func UserOf(r *http.Request) User { return UserFrom(CredentialOf(r)) }

// Session finds a session that the sender may see, with their role. Anyone else's is not found.
// A member is refused unless the request's route is one for their role.
func Session(r *http.Request, database *store.Store, id string) (store.Session, error) {
	found, err := database.Sessions().Find(r.Context(), id)
	if err == nil {
		found.Role, err = UserOf(r).RoleIn(r.Context(), database, found)
	}
	if err == nil {
		err = checkRole(r, found.Role)
	}
	if err != nil {
		return store.Session{}, OrNoSession(err)
	}
	return found, nil
}

// OrNoSession words a missing session exactly as someone else's.
func OrNoSession(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal.New(http.StatusNotFound, "there is no such session")
	}
	return err
}

// Sessions lists the sessions that the sender may see, with their role in each, the latest changed first.
func Sessions(r *http.Request, database *store.Store) (all []store.Session, err error) {
	user := UserOf(r)
	switch {
	case user.Admin:
		all, err = database.Sessions().List(r.Context(), "")
	case user.ID != "":
		all, err = database.Sessions().List(r.Context(), user.ID)
	}
	for i := range all {
		all[i].Role = store.Owner
	}
	if err != nil || user.Admin {
		return all, err
	}
	shared, err := database.Members().SharedWith(r.Context(), user.ID)
	all = append(all, shared...)
	slices.SortStableFunc(all, func(a, b store.Session) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return all, err
}

// Handler is a handler whose error becomes the response, so it must return one only before it has written.
type Handler func(w http.ResponseWriter, r *http.Request) error

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		Fail(w, r, err)
	}
}

// Fail answers with an error, unless the client has gone.
func Fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() != nil {
		return
	}
	status, reason := Explain(r, err)
	body := ErrorBody{Error: reason}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
		body.Code = "unauthorized"
	}
	SayWhenToRetry(w, err)
	Respond(w, status, body)
}

// SayWhenToRetry sets Retry-After, if waiting will help.
func SayWhenToRetry(w http.ResponseWriter, err error) {
	if refused := new(refusal.Error); errors.As(err, &refused) && refused.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refused.RetryAfter.Seconds()))))
	}
}

// WantsPage reports whether a person's browser will show the answer as it is.
func WantsPage(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html")
}

// ErrorBody is every error response.
type ErrorBody struct {
	OK         bool     `json:"ok"`
	Error      string   `json:"error"`
	Code       string   `json:"code,omitempty"`
	Violations []string `json:"violations,omitempty"`
}

// explained are the errors whose own words are for users.
var explained = map[error]int{
	store.ErrFull: http.StatusInsufficientStorage, store.ErrUnavailable: http.StatusServiceUnavailable,
	appdb.ErrDiskFull: http.StatusInsufficientStorage, appdb.ErrNotFound: http.StatusNotFound,
	appdb.ErrOtherServer: http.StatusServiceUnavailable, appdb.ErrClosed: http.StatusServiceUnavailable,
}

// Explain gives an error's status, and words that are safe to show. It logs what it cannot show.
func Explain(r *http.Request, err error) (status int, reason string) {
	if refused := new(refusal.Error); errors.As(err, &refused) {
		return refused.Status, refused.Reason
	}
	if errors.Is(err, store.ErrNotFound) {
		return http.StatusNotFound, "not found"
	}
	if errors.Is(err, appdb.ErrBadDump) {
		return http.StatusUnprocessableEntity, err.Error() // which quotes only the caller's own dump
	}
	for known, status := range explained {
		if errors.Is(err, known) {
			return status, known.Error()
		}
	}
	slog.ErrorContext(r.Context(), "a request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	return http.StatusInternalServerError, "the request failed; the service's log has the cause"
}

// Respond writes a JSON response.
func Respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}

// ReadBody reads a JSON body that is within the limits.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	tooLarge := refusal.New(http.StatusRequestEntityTooLarge, "the request is larger than %d MiB", MaxBodyBytes>>20)
	if r.ContentLength > MaxBodyBytes {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBodyBytes))
	cut, isCut := errors.AsType[*http.MaxBytesError](err)
	switch depth, values := measure(body); {
	case isCut && cut.Limit < MaxBodyBytes:
		return nil, refusal.New(http.StatusRequestEntityTooLarge, "the request is larger than %d KiB", cut.Limit>>10)
	case isCut:
		return nil, tooLarge
	case depth > MaxJSONDepth:
		return nil, refusal.New(http.StatusBadRequest, "the body nests more than %d levels deep", MaxJSONDepth)
	case values > MaxJSONValues:
		return nil, refusal.New(http.StatusRequestEntityTooLarge, "the body has more than %d values", MaxJSONValues)
	case err != nil:
		return nil, refusal.New(http.StatusBadRequest, "the body is not a JSON object: %v", err)
	}
	return body, nil
}

// Decode reads a JSON body into a value.
func Decode(w http.ResponseWriter, r *http.Request, into any) error {
	body, err := ReadBody(w, r)
	if err != nil {
		return err
	}
	err = json.Unmarshal(body, into)
	if mismatch := new(json.UnmarshalTypeError); errors.As(err, &mismatch) && mismatch.Field != "" {
		return refusal.New(http.StatusBadRequest, "%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	} else if err != nil {
		return refusal.New(http.StatusBadRequest, "the body is not a JSON object: %v", err)
	}
	return nil
}
