package settings

import (
	"maps"

	"github.com/eveable/eveable/internal/config"
)

// saved is what is stored, sealed as a whole.
type saved struct {
	ModelURL string `json:"modelUrl"`
	// Entries are filed by slot, so that a key can only ever be found for the endpoint that it was saved for.
	Entries map[string]entry `json:"entries"`
}

type entry struct {
	Key    string            `json:"key,omitempty"`
	Fields map[string]string `json:"fields,omitempty"`
}

func slot(service, endpoint string) string { return service + " " + endpoint }

// environment is the settings that win.
type environment struct {
	values config.Values
	config config.Config
}

// field is the environment's value for a setting, under any of its names.
func (e environment) field(name string) string {
	if name == "EVEABLE_ROOT_MODEL" && e.values[name] == "" {
		if alias := e.values["MAYAR_ROOT_MODEL"]; alias != "" {
			return alias
		} else if e.config.Model.KeySetting == "OPENAI_API_KEY" {
			return e.values["OPENAI_MODEL"]
		}
	}
	return e.values[name]
}

// over fills in from the saved settings whatever the environment leaves unset.
func (e environment) over(stored saved) (config.Config, error) {
	values := config.Values{}
	maps.Copy(values, e.values)
	// A model key in the environment always comes with its endpoint, so none can follow this address.
	if !e.config.Model.Configured() {
		values["EVEABLE_MODEL_BASE_URL"] = stored.ModelURL
	}
	endpoints, err := config.Parse(values)
	if err != nil {
		return endpoints, err
	}
	for _, name := range Services {
		found, _ := serviceIn(endpoints, name)
		kept := stored.Entries[slot(name, found.URL)]
		if found.Key == "" && kept.Key != "" {
			values[found.keySetting] = kept.Key
		}
		for field, value := range kept.Fields {
			if e.field(field) == "" {
				values[field] = value
			}
		}
	}
	layered, err := config.Parse(values)
	if layered.Model.Key != e.config.Model.Key || layered.Model.URL != e.config.Model.URL {
		layered.Model.KeySetting = "the key in the studio's settings"
	}
	return layered, err
}
