package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/model"
)

// ModelHelp tells a user how to get a model.
const ModelHelp = "An admin can connect one in the studio's settings."

// RoleSetting names a role's model.
type RoleSetting struct {
	Role model.Role
	Name string
}

// RoleSettings lists every role.
var RoleSettings = []RoleSetting{
	{model.Root, "EVEABLE_ROOT_MODEL"},
	{model.Intent, "INTENT_AGENT_MODEL"},
	{model.Orchestrator, "ORCHESTRATOR_AGENT_MODEL"},
	{model.DesignResearch, "DESIGN_RESEARCH_AGENT_MODEL"},
	{model.CodeWriter, "CODE_WRITER_AGENT_MODEL"},
	{model.Autofix, "AUTOFIX_AGENT_MODEL"},
	{model.Tester, "TESTER_AGENT_MODEL"},
	{model.SecurityReview, "SECURITY_REVIEW_AGENT_MODEL"},
	{model.Conversation, "CONVERSATION_AGENT_MODEL"},
}

// SettingOf is the setting that names a role's model.
func SettingOf(role model.Role) string {
	return RoleSettings[max(slices.IndexFunc(RoleSettings, func(setting RoleSetting) bool { return setting.Role == role }), 0)].Name
}

// Model is the endpoint in use and the model of each role.
type Model struct {
	// Service has the OpenAI-compatible address, such as https://api.anthropic.com/v1. See Root for a provider's own API.
	Service
	Provider Provider
	// ProviderNamed says that the user has said which provider this is.
	ProviderNamed bool
	// KeySetting is the setting to fix when the endpoint refuses the key.
	KeySetting string
	// Found says that only a provider's usual variable, which may be there for another program, chose the endpoint.
	// An endpoint saved in the studio then comes first.
	Found bool
	Roles map[model.Role]string
	// Unnamed are the roles whose model is our default, and not the user's choice.
	Unnamed []model.Role
	// Effort is one of Efforts, or empty for the model's own default.
	Effort string
	// Overrides are what the user says of a model, by its name; those under "" hold for every model.
	Overrides map[string]model.Facts
}

// Configured reports whether there is an endpoint.
func (m Model) Configured() bool { return m.URL != "" }

// Root is the address without its version: what Anthropic's, Gemini's and Ollama's own clients take.
func (m Model) Root() string { return rootOf(m.URL) }

func rootOf(address string) string {
	for _, version := range []string{"/v1beta/openai", "/v1beta", "/v1"} {
		if root, ok := strings.CutSuffix(address, version); ok {
			return root
		}
	}
	return address
}

// Name is what answers for a role.
func (m Model) Name(role model.Role) string {
	if !m.Configured() {
		return "built-in planner"
	}
	if m.Provider == Ollama && slices.Contains(m.Unnamed, role) {
		return "an installed model"
	}
	return m.Roles[role]
}

// String says what is in use, without the key.
func (m Model) String() string {
	endpoint, err := url.Parse(m.URL)
	if !m.Configured() || err != nil {
		return "no model is in use; the built-in planner makes one-page sites"
	}
	if m.Key == "" {
		return fmt.Sprintf("%s at %s, with no key", m.Name(model.Root), endpoint.Redacted())
	}
	return fmt.Sprintf("%s at %s, with %s", m.Name(model.Root), endpoint.Redacted(), m.KeySetting)
}

func (p *parser) model() Model {
	named := p.provider()
	result := p.endpoint(named)
	result.ProviderNamed = named != ""
	result.Key = p.values[result.KeySetting]
	result.Effort, result.Overrides = p.effort(), p.overrides()
	result.Roles = map[model.Role]string{}
	root := p.values.first("EVEABLE_ROOT_MODEL", "MAYAR_ROOT_MODEL")
	if result.ByOpenAISettings(p.values) {
		root = cmp.Or(root, p.values["OPENAI_MODEL"])
	}
	preset := result.Provider.Preset()
	for _, setting := range RoleSettings {
		name := p.values[setting.Name]
		if setting.Role == model.Tester {
			name = cmp.Or(name, p.values["CODE_WRITER_AGENT_MODEL"])
		}
		if result.Provider != Gateway || setting.Role == model.Root {
			name = cmp.Or(name, root)
		}
		if name == "" {
			name, result.Unnamed = preset.Model, append(result.Unnamed, setting.Role)
			if setting.Role == model.CodeWriter || setting.Role == model.Tester {
				name = preset.CodeModel
			}
		}
		result.Roles[setting.Role] = name
	}
	return result
}

// ByOpenAISettings reports whether OpenAI's usual settings chose the endpoint, so that OPENAI_MODEL counts.
func (m Model) ByOpenAISettings(values Values) bool {
	return m.KeySetting == "OPENAI_API_KEY" && values["EVEABLE_MODEL_BASE_URL"] == ""
}
