package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// A shorter value is a stand-in such as "ollama", and hiding it would only garble text.
const minSecretLength = 8

// ownSecrets never go to an app. Another provider's key may, and then selects no model.
var ownSecrets = []string{
	"EVEABLE_MODEL_API_KEY", "AI_GATEWAY_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "VERCEL_TOKEN",
	"REFERO_API_KEY", "REFERO_MCP_TOKEN", "UNSPLASH_ACCESS_KEY", "EVEABLE_DATABASE_URL", "EVEABLE_SECRET_KEY", "EVEABLE_API_TOKEN",
	"EVEABLE_APPS_DATABASE_URL", "EVEABLE_OIDC_CLIENT_SECRET",
}

func secretsOf(values Values) []string {
	secrets := []string{values["INSFORGE_API_KEY"]}
	for _, name := range ownSecrets {
		secrets = append(secrets, values[name])
	}
	for _, preset := range Presets {
		secrets = append(secrets, values[preset.KeySetting])
	}
	for _, name := range []string{"EVEABLE_DATABASE_URL", "EVEABLE_APPS_DATABASE_URL"} {
		if database, err := url.Parse(values[name]); err == nil {
			password, _ := database.User.Password()
			secrets = append(secrets, password, database.Query().Get("password"))
		}
	}
	return secrets
}

// Redact hides the configured secrets, and any others given, wherever text holds them.
func (c Config) Redact(text string, others ...string) string {
	secrets := slices.Concat(c.secrets, others)
	// Longest first, so that a secret which contains another goes whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if len(secret) >= minSecretLength {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}
