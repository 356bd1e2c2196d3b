package appenv

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/egress"
	"github.com/eveable/eveable/tools/outside"
)

const approvalsBlob = "approvals"

// Approvals are the owner's answers to what an app declares, and what they have granted its preview.
type Approvals struct{ env Env }

// Approvals gives the app's.
func (e Env) Approvals() Approvals { return Approvals{e} }

// granted is what is stored. A host that is approved for the published app joins its outbound hosts instead.
type granted struct {
	Values        []string     `json:"values"` // by keyOf
	PreviewValues []string     `json:"previewValues"`
	PreviewHosts  egress.Hosts `json:"previewHosts"`
	PreviewModel  bool         `json:"previewModel"`
}

// keyOf changes when a value comes to ask for more.
func keyOf(need outside.Need) string {
	if need.Reaches {
		return need.Name + " and its host"
	}
	return need.Name
}

func keysOf(needs outside.Needs) (keys []string) {
	for _, need := range needs.Declared() {
		keys = append(keys, keyOf(need))
	}
	return keys
}

// revisionOf names what an approval is given to.
func revisionOf(needs outside.Needs) string {
	return revision.Of([]any{needs.Hosts, needs.Declared()})
}

func (a Approvals) read(ctx context.Context) (stored granted, err error) {
	err = a.env.Store.Blobs().GetJSON(ctx, a.env.sessionID, approvalsBlob, &stored)
	return stored, err
}

func (a Approvals) change(ctx context.Context, change func(*granted)) error {
	return changeJSON(ctx, a.env, approvalsBlob, granted{}, func(stored *granted) error {
		change(stored)
		return nil
	})
}

// asSeen reads the files' needs, if they are those that the owner was shown.
func asSeen(files spec.Tree, seen string) (outside.Needs, error) {
	needs, err := outside.Of(files)
	if err != nil {
		return needs, refusal.New(http.StatusConflict, "%v", err)
	} else if seen != revisionOf(needs) {
		return needs, refusal.New(http.StatusPreconditionFailed, "the app no longer asks for what you were shown, so nothing was approved")
	}
	return needs, nil
}

// Approve lets the published app have what the files declare. seen is the Revision of the Card that the owner read.
func (a Approvals) Approve(ctx context.Context, files spec.Tree, seen string) error {
	needs, err := asSeen(files, seen)
	if err != nil {
		return err
	}
	err = changeJSON(ctx, a.env, outboundHostsBlob, egress.Hosts{}, func(listed *egress.Hosts) error {
		hosts := slices.Concat(*listed, slices.DeleteFunc(outside.Names(needs.Hosts), listed.Covers))
		parsed, err := egress.ParseHosts(hosts)
		if err != nil {
			return refusal.New(http.StatusConflict, "%v; take some off the app's allowed hosts first", err)
		}
		*listed = parsed
		return nil
	})
	if err != nil {
		return err
	}
	return a.change(ctx, func(stored *granted) {
		stored.Values = slices.Compact(slices.Sorted(slices.Values(append(stored.Values, keysOf(needs)...))))
	})
}

// ApprovePreview lets the preview reach the hosts that the files declare, and no others.
func (a Approvals) ApprovePreview(ctx context.Context, files spec.Tree, seen string) error {
	needs, err := asSeen(files, seen)
	if err != nil {
		return err
	}
	return a.change(ctx, func(stored *granted) {
		stored.PreviewHosts, stored.PreviewValues = outside.Names(needs.Hosts), keysOf(needs)
	})
}

// WithdrawPreview undoes ApprovePreview.
func (a Approvals) WithdrawPreview(ctx context.Context) error {
	return a.change(ctx, func(stored *granted) { stored.PreviewHosts, stored.PreviewValues = nil, nil })
}

// AllowModel decides whether the preview may use Eveable's own model.
func (a Approvals) AllowModel(ctx context.Context, allowed bool) error {
	return a.change(ctx, func(stored *granted) { stored.PreviewModel = allowed })
}

// ModelAllowed is what AllowModel last said.
func (a Approvals) ModelAllowed(ctx context.Context) (bool, error) {
	stored, err := a.read(ctx)
	return stored.PreviewModel, err
}

// SetTestValue gives the preview a value. The published app never gets it.
func (a Approvals) SetTestValue(ctx context.Context, name, value string) error {
	if name == databaseURLName || slices.Contains(generatedNames, name) {
		return refusal.New(http.StatusBadRequest, "the preview has a %s of its own", name)
	}
	return a.env.set(ctx, testEnvBlob, name, value, func(context.Context, func(map[string]string)) error { return nil })
}

// DeleteTestValue takes one away.
func (a Approvals) DeleteTestValue(ctx context.Context, name string) error {
	return a.env.deleteIn(ctx, testEnvBlob, name)
}

// PreviewProxy is the way out of a preview that has these values, or nil if it was granted none.
func (a Approvals) PreviewProxy(ctx context.Context, files spec.Tree, values map[string]string) (*egress.Proxy, error) {
	needs, _ := outside.Of(files)
	proxy := a.env.Proxy()
	proxy.Hosts = func(ctx context.Context) (egress.Hosts, error) {
		stored, err := a.read(ctx)
		return append(stored.PreviewHosts, reachedBy(needs, values, stored.PreviewValues)...), err
	}
	if hosts, err := proxy.Hosts(ctx); len(hosts) == 0 || err != nil {
		return nil, err
	}
	return proxy, nil
}

// Obstacle says what the owner must approve before the files are published, if anything.
// That holds on Vercel too, where nothing else stands between the app and a host.
func (a Approvals) Obstacle(ctx context.Context, files spec.Tree) (string, error) {
	card, err := a.Card(ctx, files)
	if err != nil || card.Problem != "" {
		return card.Problem, err
	} else if len(card.Unapproved) == 0 {
		return "", nil
	}
	return fmt.Sprintf("This version asks for `%s`, which you have not approved. See why, and approve it, in the studio's Publishing tab "+
		"or with `eveable outside %s`.", strings.Join(card.Unapproved, "`, `"), a.env.sessionID), nil
}
