package settings

import (
	"github.com/eveable/eveable/internal/config"
)

// The services that have settings.
const (
	Model    = "model"
	Vercel   = "vercel"
	Refero   = "refero"
	Unsplash = "unsplash"
)

// Services lists them in the order to show them.
var Services = []string{Model, Vercel, Refero, Unsplash}

// service is how one outside system stands in a configuration.
type service struct {
	config.Service
	keySetting string
	// fields are the settings, none of them secret, that can be saved beside the key.
	fields []string
}

func serviceIn(current config.Config, name string) (service, bool) {
	switch name {
	case Model:
		found := service{Service: current.Model.Service, keySetting: current.Model.KeySetting}
		for _, role := range config.RoleSettings {
			found.fields = append(found.fields, role.Name)
		}
		return found, true
	case Vercel:
		return service{current.Vercel, "VERCEL_TOKEN", []string{"VERCEL_SCOPE"}}, true
	case Refero:
		return service{current.Refero, "REFERO_API_KEY", nil}, true
	case Unsplash:
		return service{current.Unsplash, "UNSPLASH_ACCESS_KEY", nil}, true
	}
	return service{}, false
}

// Preset is a provider's OpenAI-compatible endpoint, with a model to begin with.
type Preset struct {
	Name  string `json:"name"`
	URL   string `json:"url"`
	Model string `json:"model"`
}

// Presets are the providers on offer.
var Presets = []Preset{
	{"AI Gateway", config.GatewayURL, "openai/gpt-5.4-mini"},
	{"OpenAI", "https://api.openai.com/v1", "gpt-5.4"},
	{"Anthropic", "https://api.anthropic.com/v1", "claude-sonnet-4-5"},
	{"Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-2.5-pro"},
	{"Groq", "https://api.groq.com/openai/v1", "openai/gpt-oss-120b"},
	{"Mistral", "https://api.mistral.ai/v1", "mistral-large-latest"},
	{"DeepSeek", "https://api.deepseek.com/v1", "deepseek-chat"},
	{"OpenRouter", "https://openrouter.ai/api/v1", "openai/gpt-5.4"},
	{"Ollama", "http://localhost:11434/v1", "qwen3-coder"},
}
