package appenv

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/outside"
	"github.com/eveable/eveable/tools/vercel"
)

// operatorEnv is what the operator's settings add to an app's own values.
func operatorEnv(settings config.Config, state *session.State, own ownEnv, files spec.Tree) map[string]string {
	offered := vercel.ReadByServer(files, settings.AppEnv)
	address := settings.AppEnv[vercel.PreviewDatabaseURL]
	if address != "" && len(vercel.ReadByServer(files, map[string]string{databaseURLName: address})) > 0 {
		offered[vercel.PreviewDatabaseURL] = address
	}
	// The pair goes together, or an owner could have the admin key sent to an address of their own.
	withheld := !state.InsForge.Granted || len(missingFrom(own, insForgePair)) < len(insForgePair)
	maps.DeleteFunc(offered, func(name, _ string) bool {
		_, isOwn := own[name]
		return isOwn || withheld && slices.Contains(insForgePair, name)
	})
	return offered
}

// ForTarget is Values, with what to tell the owner if any is missing or cannot work there.
func (e Env) ForTarget(ctx context.Context, files spec.Tree, target string) (values map[string]string, missing string, err error) {
	values, err = e.Values(ctx, files, target)
	needs, _ := outside.Of(files) // Approvals.Obstacle reports a bad declaration.
	return values, explainFaults(needs, values, target), err
}

// Values is every value that the files get at a target. It makes the generated ones on first need.
func (e Env) Values(ctx context.Context, files spec.Tree, target string) (map[string]string, error) {
	state, err := e.Store.Sessions().State(ctx, e.sessionID)
	if err != nil {
		return nil, err
	}
	own, err := e.own(ctx)
	if err != nil {
		return nil, err
	}
	values := operatorEnv(e.Settings(), state, own, files)
	maps.Copy(values, own.plain())
	for _, name := range outside.Modes { // An earlier release let them be set.
		delete(values, name)
	}
	needs, _ := outside.Of(files)
	for _, need := range needs.Values {
		if _, has := values[need.Name]; has || !need.Generated {
			continue
		}
		err = e.change(ctx, func(env ownEnv) error {
			if _, setMeanwhile := env[need.Name]; !setMeanwhile {
				env.set(need.Name, rand.Text()+rand.Text(), true)
			}
			values[need.Name] = env[need.Name].Value
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if target == spec.TargetPreview {
		production := maps.Clone(values)
		for name, value := range production {
			if slices.ContainsFunc(generatedNames, func(generated string) bool { return value != "" && value == production[generated] }) {
				values[name] = previewSecret(value)
			}
		}
	}
	if target == spec.TargetHosted {
		delete(values, vercel.PreviewDatabaseURL)
	}
	if target == spec.TargetHosted && slices.Contains(starter.Features(files), spec.FeatureDatabase) {
		// It is meant for Vercel. Setting it must not turn a hosted app away from the data that it has.
		delete(values, databaseURLName)
	}
	return values, err
}

// previewSecret is a Vercel preview's in place of a generated value: production must not accept what a preview has signed.
func previewSecret(secret string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("Vercel preview"))
	return hex.EncodeToString(mac.Sum(nil))
}

// isRequired reports whether the owner must supply a value at a target. Not all take DATABASE_URL:
// a hosted app has a database of its own, and the Vercel client sees to a preview's.
func isRequired(need outside.Need, target string) bool {
	supplied := isDatabase(need) && (target == spec.TargetHosted || target == spec.TargetPreview)
	return need.Required && !need.Generated && !supplied
}

func missingFrom[V any](values map[string]V, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, present := values[name]
		return present
	})
}

// explainFaults says what to do about the values that block a deployment.
func explainFaults(needs outside.Needs, values map[string]string, target string) string {
	var missing, sentences []string
	for _, need := range needs.Values {
		value, has := values[need.Name]
		if !has && isRequired(need, target) {
			missing = append(missing, need.Name)
			sentences = append(sentences, fmt.Sprintf("`%s` is not set. %s", need.Name, need.Told()))
		} else if has && need.Reaches {
			if _, err := outside.HostOf(value); errors.Is(err, outside.ErrNoURL) || err != nil && target == spec.TargetHosted {
				sentences = append(sentences, fmt.Sprintf("`%s` %v. %s", need.Name, err, need.Told()))
			}
		}
	}
	if len(sentences) == 0 {
		return ""
	}
	if slices.Contains(missing, databaseURLName) && slices.ContainsFunc(needs.Values, isDatabase) {
		sentences = append(sentences, "An app that Eveable hosts needs no `DATABASE_URL`.")
	}
	if slices.ContainsFunc(missing, func(name string) bool { return slices.Contains(insForgePair, name) }) {
		sentences = append(sentences, "An admin can also grant this app the operator's InsForge project.")
	}
	return strings.Join(sentences, " ") + " Set each under Keys and secrets " +
		"in the studio's Publishing tab, or with `PUT /api/v1/sessions/ID/env/NAME`, and publish again."
}

func isDatabase(need outside.Need) bool { return need.Feature == spec.FeatureDatabase }

// Overview is all that can be read of an app's settings. It holds no value.
type Overview struct {
	Env           []EnvVariable `json:"env"`
	EnvRevisions  Revisions     `json:"envRevisions"`
	UnsetRevision string        `json:"unsetRevision" doc:"The revision of a value or a test value that is not set."`
	// OperatorEnv and MissingEnv name what the newest version would get from the operator, and still lack on Vercel.
	OperatorEnv           []string `json:"operatorEnv"`
	MissingEnv            []string `json:"missingEnv"`
	OutboundHosts         []string `json:"outboundHosts"`
	OutboundHostsRevision string   `json:"outboundHostsRevision"`
	InsForgeGranted       bool     `json:"insforgeGranted"`
}

// Overview is for the newest version's files.
func (e Env) Overview(ctx context.Context, state *session.State, files spec.Tree) (Overview, error) {
	own, err := e.own(ctx)
	if err != nil {
		return Overview{}, err
	}
	var needed []string
	needs, _ := outside.Of(files)
	for _, need := range needs.Values {
		if isRequired(need, spec.TargetProduction) {
			needed = append(needed, need.Name)
		}
	}
	if slices.ContainsFunc(needs.Values, isDatabase) {
		needed = append(needed, vercel.PreviewDatabaseURL)
	}
	offered := operatorEnv(e.Settings(), state, own, files)
	view := Overview{
		Env: []EnvVariable{}, EnvRevisions: own.revisions(), UnsetRevision: unsetRevision, InsForgeGranted: state.InsForge.Granted,
		OperatorEnv: append([]string{}, slices.Sorted(maps.Keys(offered))...),
		MissingEnv:  append([]string{}, missingFrom(own, missingFrom(offered, needed))...),
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		view.Env = append(view.Env, own[name].EnvVariable)
	}
	view.OutboundHosts, err = e.outboundHosts(ctx)
	view.OutboundHostsRevision = revision.Of(view.OutboundHosts)
	return view, err
}
