package view

import (
	"slices"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/settings"
)

const fixedHint = "Set by the environment"

var serviceWords = map[string]struct{ title, purpose, key string }{
	settings.Model:    {"Model", "Any OpenAI-compatible endpoint. Without one, the built-in planner makes one-page sites.", "API key"},
	settings.Vercel:   {"Vercel", "Deploys each version that passes as a preview, and to production when you confirm.", "Token"},
	settings.Refero:   {"Refero", "Gives the designer real products to refer to.", "API key"},
	settings.Unsplash: {"Unsplash", "Adds photographs, with their credits.", "Access key"},
}

func serviceStatus(service settings.Description) status {
	sources := []settings.Source{service.URLSource, service.KeySource}
	if slices.Contains(sources, settings.FromEnvironment) {
		return status{"good", "From the environment"}
	} else if slices.Contains(sources, settings.FromSaved) {
		return status{"good", "Saved"}
	}
	return status{"plain", "Not set"}
}

func hasSaved(service settings.Description) bool {
	return service.URLSource == settings.FromSaved || service.KeySource == settings.FromSaved ||
		slices.ContainsFunc(service.Fields, func(field settings.Field) bool { return field.Source == settings.FromSaved })
}

func keyHint(source settings.Source) string {
	return map[settings.Source]string{settings.FromEnvironment: fixedHint, settings.FromSaved: "Saved. Leave empty to keep it."}[source]
}

func roleOf(setting string) string {
	i := slices.IndexFunc(config.RoleSettings, func(role config.RoleSetting) bool { return role.Name == setting })
	return sentence(string(config.RoleSettings[i].Role))
}
