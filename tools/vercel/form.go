package vercel

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

// checkForm keeps a contact form that cannot deliver out of production. In a preview it tells visitors that it failed.
func (j *job) checkForm(ctx context.Context, u upload) error {
	ways := starter.FormSettings(u.files)
	values := map[string]string{}
	delivers := func(settings []string) bool {
		return !slices.ContainsFunc(settings, func(name string) bool { _, set := values[name]; return !set })
	}
	maps.Copy(values, u.env)
	if len(ways) == 0 || slices.ContainsFunc(ways, delivers) {
		return nil
	}
	onProject, err := j.projectValues(ctx, u.target)
	maps.Copy(values, onProject)
	if err != nil || slices.ContainsFunc(ways, delivers) {
		return err
	}
	var choices []string
	for _, settings := range ways {
		choices = append(choices, "`"+strings.Join(settings, "` and `")+"`")
	}
	advice := "Add " + strings.Join(choices, ", or ") + ` under Keys and secrets in the Publishing tab. Or say "publish" and have ` +
		"Eveable host the site, which gives it an inbox."
	if u.target == spec.TargetProduction {
		return stopf(spec.CauseRequest, "Nothing was published, because the contact form could not deliver on Vercel. %s", advice)
	}
	j.report.note("The contact form cannot deliver on this Vercel preview, and tells visitors that their message was not sent. %s", advice)
	return nil
}
