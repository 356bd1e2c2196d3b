package config

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/eveable/eveable/internal/model"
)

// The endpoints that a key alone selects.
const (
	GatewayURL = "https://ai-gateway.vercel.sh/v1"
	openAIURL  = "https://api.openai.com/v1"
)

// ModelHelp tells a user how to get a model.
const ModelHelp = "Set `AI_GATEWAY_API_KEY`, or `EVEABLE_MODEL_BASE_URL` with `EVEABLE_MODEL_API_KEY` and `EVEABLE_ROOT_MODEL`, " +
	"in `.env.local` and restart, or choose a model in the studio's settings."

// RoleSetting names a role's model.
type RoleSetting struct {
	Role    model.Role
	Name    string
	Default string
}

const miniModel = "openai/gpt-5.4-mini"

// RoleSettings lists every role.
var RoleSettings = []RoleSetting{
	{model.Root, "EVEABLE_ROOT_MODEL", miniModel},
	{model.Intent, "INTENT_AGENT_MODEL", miniModel},
	{model.Orchestrator, "ORCHESTRATOR_AGENT_MODEL", miniModel},
	{model.DesignResearch, "DESIGN_RESEARCH_AGENT_MODEL", miniModel},
	{model.CodeWriter, "CODE_WRITER_AGENT_MODEL", "openai/gpt-5.4"},
	{model.Autofix, "AUTOFIX_AGENT_MODEL", miniModel},
	{model.SecurityReview, "SECURITY_REVIEW_AGENT_MODEL", miniModel},
	{model.Conversation, "CONVERSATION_AGENT_MODEL", miniModel},
}

// Model is the endpoint in use and the model of each role.
type Model struct {
	Service
	// KeySetting is the setting to fix when the endpoint refuses the key.
	KeySetting string
	Roles      map[model.Role]string
}

// Configured reports whether there is an endpoint.
func (m Model) Configured() bool { return m.URL != "" }

// Name is what answers for a role.
func (m Model) Name(role model.Role) string {
	if !m.Configured() {
		return "built-in planner"
	}
	return m.Roles[role]
}

// String says what is in use, without the key.
func (m Model) String() string {
	endpoint, err := url.Parse(m.URL)
	if !m.Configured() || err != nil {
		return "no model is in use; the built-in planner makes one-page sites"
	}
	return fmt.Sprintf("%s at %s, with %s", m.Roles[model.Root], endpoint.Redacted(), m.KeySetting)
}

func (p *parser) model() Model {
	result := Model{Roles: map[model.Role]string{}}
	root := p.values.first("EVEABLE_ROOT_MODEL", "MAYAR_ROOT_MODEL")
	switch {
	case p.values["EVEABLE_MODEL_BASE_URL"] != "":
		result.URL, result.KeySetting = p.url("EVEABLE_MODEL_BASE_URL", ""), "EVEABLE_MODEL_API_KEY"
		if result.URL == GatewayURL && p.values[result.KeySetting] == "" {
			result.KeySetting = "AI_GATEWAY_API_KEY"
		}
	case p.values["AI_GATEWAY_API_KEY"] != "":
		result.URL, result.KeySetting = GatewayURL, "AI_GATEWAY_API_KEY"
	case p.values.first("OPENAI_API_KEY", "OPENAI_BASE_URL") != "":
		result.URL, result.KeySetting = p.url("OPENAI_BASE_URL", openAIURL), "OPENAI_API_KEY"
		root = cmp.Or(root, p.values["OPENAI_MODEL"])
	case p.values["EVEABLE_MODEL_API_KEY"] != "":
		p.reject("EVEABLE_MODEL_BASE_URL", "set too, to say where EVEABLE_MODEL_API_KEY belongs")
	}
	result.Key = p.values[result.KeySetting]

	for _, setting := range RoleSettings {
		fallback := setting.Default
		if result.URL == openAIURL {
			fallback = strings.TrimPrefix(fallback, "openai/")
		}
		if result.URL != GatewayURL || setting.Role == model.Root {
			fallback = cmp.Or(root, fallback)
		}
		result.Roles[setting.Role] = cmp.Or(p.values[setting.Name], fallback)
	}
	return result
}
