package web

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gorilla/mux"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/store"
)

// What members may do with a session. A route or a tab that is in none of these lists is the owner's alone.
// "~" stands for /api/v1/sessions/{id}.
var (
	viewerTabs = []string{"preview", "requirements", "files", "versions", "security", "screenshots", "cost", "instructions"}
	editorTabs = []string{"manage", "inbox", "deployments"}

	viewerRoutes = []string{
		"GET ~", "GET ~/events", "GET ~/export", "GET ~/cost", "GET ~/findings", "GET ~/deployments", "GET ~/comments",
		"GET ~/screenshots", "GET ~/uploads", "GET ~/images/{image}",
		"GET ~/versions", "GET ~/versions/{version}/diff", "GET ~/versions/{version}/requirements",
		"GET ~/versions/{version}/files", "GET ~/versions/{version}/files/{path}",
		"GET ~/code", "GET ~/code/search", "GET ~/design/details", "GET ~/instructions", "GET ~/material", "DELETE ~/membership",
		"GET ~/directions", "GET ~/directions/{direction}/screen",

		"GET /eve/v1/session/{id}/stream", "GET /eve/v1/session/{id}/descendants/stream",
		"GET /projects/{id}", "GET /studio/projects/{id}/events", "GET /studio/projects/{id}/comments",
		"GET /studio/projects/{id}/preview", "GET /studio/previews/{previewName}",
	}
	editorRoutes = []string{
		"PATCH ~", "POST ~/duplicate", "POST ~/messages", "POST ~/answers", "POST ~/cancel", "POST ~/retry", "POST ~/recheck", "POST ~/repair",
		"PATCH ~/versions/{version}", "POST ~/versions/{version}/restore", "POST ~/findings/{fingerprint}/accept",
		"POST ~/code", "GET ~/code/progress", "POST ~/code/check", "POST ~/code/type-errors", "PUT ~/design/details", "PUT ~/instructions",
		"PUT ~/directions/chosen", "GET ~/versions/{version}/editable", "GET ~/versions/{version}/editable/samples",
		"POST ~/versions/{version}/locate", "POST ~/versions/{version}/edits", "POST ~/versions/{version}/edits/try",
		"PATCH ~/comments/{comment}", "DELETE ~/comments/{comment}", "POST ~/comments/{comment}/edit",

		"GET ~/publishing", "POST ~/publish", "POST ~/rollback", "POST ~/unhost", "GET ~/health", "GET ~/visits",
		"POST ~/deployments/{deployment}/promote", "POST ~/deployments/{deployment}/rollback",
		"PUT ~/env/{name}", "DELETE ~/env/{name}", "PUT ~/test-env/{name}", "DELETE ~/test-env/{name}", "PUT ~/outbound-hosts",
		"GET ~/outside", "POST ~/outside/approval", "DELETE ~/outside/preview-hosts", "PUT ~/outside/preview-model",
		"GET ~/domains", "POST ~/domains", "DELETE ~/domains/{host}", "POST ~/domains/{host}/check", "PUT ~/primary-domain", "PUT ~/app-name",

		"GET ~/data/{of}", "GET ~/dumps", "GET ~/dumps/{dump}",
		"GET ~/inbox", "GET ~/inbox/summary", "POST ~/inbox/read", "POST ~/inbox/forward",
		"GET ~/inbox/messages", "DELETE ~/inbox/messages", "DELETE ~/inbox/messages/{message}",
		"GET ~/apps/{of}", "GET ~/apps/{of}/logs", "GET ~/apps/{of}/payments", "GET ~/apps/{of}/jobs", "POST ~/apps/{of}/jobs/{item}/run",
		"GET ~/apps/{of}/users", "PATCH ~/apps/{of}/users/{item}", "POST ~/apps/{of}/users/{item}/sign-out",
		"GET ~/apps/{of}/files", "GET ~/apps/{of}/files/{item}", "DELETE ~/apps/{of}/files/{item}",
		"GET ~/apps/{of}/mail", "GET ~/apps/{of}/mail/{item}", "GET ~/apps/{of}/mail/{item}/page",
		"GET ~/apps/{of}/tables", "GET ~/apps/{of}/tables/{table}", "GET ~/apps/{of}/tables/{table}/csv", "POST ~/apps/{of}/tables/{table}/csv",
		"GET ~/apps/{of}/tables/{table}/rows", "POST ~/apps/{of}/tables/{table}/rows",
		"GET ~/apps/{of}/tables/{table}/rows/{row}", "PATCH ~/apps/{of}/tables/{table}/rows/{row}",
		"DELETE ~/apps/{of}/tables/{table}/rows/{row}", "POST ~/apps/{of}/tables/{table}/rows/{row}/try-deleting",

		"POST /eve/v1/session/{id}", "POST /eve/v1/session/{id}/cancel", "POST /eve/v1/session/{id}/clear", "POST /eve/v1/session/{id}/compact",
	}
)

// RoleIn gives store.ErrNotFound for a user who has none. An admin is as the owner.
func (u User) RoleIn(ctx context.Context, database *store.Store, of store.Session) (store.Role, error) {
	if u.Sees(of.Owner) {
		return store.Owner, nil
	}
	return database.Members().Role(ctx, of.ID, u.ID)
}

// RoleForTab is the least role that may see one of a project's tabs.
func RoleForTab(tab string) store.Role { return leastRole(tab, viewerTabs, editorTabs) }

func leastRole(name string, forViewers, forEditors []string) store.Role {
	switch {
	case slices.Contains(forViewers, name):
		return store.Viewer
	case slices.Contains(forEditors, name):
		return store.Editor
	}
	return store.Owner
}

var variablePattern = regexp.MustCompile(`:[^}]*}`)

func roleFor(r *http.Request) store.Role {
	route := mux.CurrentRoute(r)
	if route == nil {
		return store.Owner
	}
	method := strings.Replace(r.Method, http.MethodHead, http.MethodGet, 1)
	path, _ := route.GetPathTemplate() // Without one, it is in no list.
	if method == http.MethodGet && (path == "/projects/{id}/{tab}" || path == "/studio/projects/{id}/panels/{tab}") {
		return RoleForTab(mux.Vars(r)["tab"])
	}
	path = strings.Replace(variablePattern.ReplaceAllString(path, "}"), "/api/v1/sessions/{id}", "~", 1)
	return leastRole(method+" "+path, viewerRoutes, editorRoutes)
}

func checkRole(r *http.Request, has store.Role) error {
	if has == store.Owner {
		return nil
	}
	switch needs := roleFor(r); {
	case has.AtLeast(needs):
		return nil
	case needs == store.Editor:
		return refusal.New(http.StatusForbidden, "you are a viewer of this project, and this is for its editors; ask its owner")
	}
	return refusal.New(http.StatusForbidden, "only the project's owner may do this")
}

// WhileMember ends a long read of a session, such as a stream or a download, once its sender may no longer make it.
func WhileMember(database *store.Store) mux.MiddlewareFunc {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// The id of a subagent's stream begins with its session's.
			id, _, _ := strings.Cut(mux.Vars(r)["id"], "-")
			if id == "" || r.Method != http.MethodGet || UserOf(r).Admin {
				next.ServeHTTP(w, r)
				return
			}
			ctx, done := sharing.While(r.Context(), database, func(ctx context.Context) error {
				found, err := database.Sessions().Find(ctx, id)
				if err != nil {
					return nil // A deletion ends its streams itself, and says so in them.
				}
				if role, err := UserOf(r).RoleIn(ctx, database, found); err != nil || role.AtLeast(roleFor(r)) {
					return err
				}
				return store.ErrNotFound
			})
			defer done()
			next.ServeHTTP(w, r.WithContext(ctx))
			if ctx.Err() != nil && r.Context().Err() == nil {
				panic(http.ErrAbortHandler) // so that half an answer, or none, is not taken for a whole one
			}
		})
	}
}
