// Package config turns the environment, .env.local and saved settings into one checked value.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Defaults.
const (
	DefaultAddr       = "127.0.0.1:2000"
	DefaultHosting    = "apps.localhost"
	DefaultHostedApps = 16
	DefaultTurnTokens = 2_000_000
	DefaultTurnCost   = 5.0
	defaultReferoURL  = "https://api.refero.design/mcp"
	defaultUnsplash   = "https://api.unsplash.com"
)

// Config is every setting. docs/settings.md describes them.
type Config struct {
	Addr          string
	PublicURL     string // empty: the listening address
	PreviewDomain string
	PreviewPorts  bool
	DataDir       string
	CacheDir      string
	DatabaseURL   string
	Sandbox       string
	DockerNetwork string

	// NodeAddr is where this node listens for the others, and so must be an address that they can reach.
	NodeAddr string
	// Drain is how long running turns get to finish after SIGTERM.
	Drain    time.Duration
	LogJSON  bool
	LogLevel slog.Level

	Team Team

	Model      Model
	DeepReview bool
	TurnTokens int
	TurnCost   float64

	// HostingDomain is what hosted apps' names end in: a domain, or an origin if its scheme or port is not the service's.
	HostingDomain string
	MaxHostedApps int

	Vercel        Service
	VercelScope   string
	VercelProject string
	// Proxy and NoProxy are passed to the Vercel CLI, which inherits nothing else.
	Proxy, NoProxy string
	Refero         Service
	Unsplash       Service
	// AppEnv holds the operator's values that a deployed app may be given.
	AppEnv map[string]string

	secrets []string
}

// Service is an outside system's address and the key that belongs to it.
type Service struct{ URL, Key string }

// Parse checks the values and fills in defaults. It reports every bad setting at once.
func Parse(values Values) (Config, error) {
	p := parser{values: values}
	config := Config{
		Addr:          p.address("EVEABLE_ADDR"),
		PublicURL:     p.url("EVEABLE_PUBLIC_URL", ""),
		PreviewDomain: strings.ToLower(strings.TrimLeft(cmp.Or(values["EVEABLE_PREVIEW_DOMAIN"], "localhost"), "*.")),
		PreviewPorts:  p.flag("EVEABLE_PREVIEW_PORTS"),
		DataDir:       p.folder("EVEABLE_DATA_DIR", userDataDir),
		CacheDir:      p.folder("EVEABLE_CACHE_DIR", os.UserCacheDir),
		DatabaseURL:   values["EVEABLE_DATABASE_URL"],
		Sandbox:       p.choice("EVEABLE_SANDBOX", "auto", "docker", "bubblewrap"),
		DockerNetwork: values["EVEABLE_DOCKER_NETWORK"],
		NodeAddr:      p.nodeAddress("EVEABLE_NODE_ADDR"),
		Drain:         p.seconds("EVEABLE_DRAIN_SECONDS", DefaultDrain),
		LogJSON:       p.choice("EVEABLE_LOG_FORMAT", "text", "json") == "json",
		LogLevel:      logLevels[p.choice("EVEABLE_LOG_LEVEL", "info", "debug", "warn", "error")],
		Team:          p.team(),
		Model:         p.model(),
		DeepReview:    p.flag("EVEABLE_DEEP_REVIEW"),
		TurnTokens:    int(p.number("EVEABLE_TURN_TOKENS", DefaultTurnTokens)),
		TurnCost:      p.number("EVEABLE_TURN_COST", DefaultTurnCost),
		HostingDomain: p.hostingDomain("EVEABLE_HOSTING_DOMAIN"),
		MaxHostedApps: int(p.number("EVEABLE_MAX_HOSTED_APPS", DefaultHostedApps)),
		Vercel:        Service{p.url("EVEABLE_VERCEL_API_URL", ""), values["VERCEL_TOKEN"]},
		VercelScope:   values["VERCEL_SCOPE"],
		VercelProject: values["VERCEL_PROJECT_NAME"],
		Proxy:         values.first("HTTPS_PROXY", "https_proxy"),
		NoProxy:       values.first("NO_PROXY", "no_proxy"),
		Refero:        Service{p.url("REFERO_MCP_URL", defaultReferoURL), values.first("REFERO_API_KEY", "REFERO_MCP_TOKEN")},
		Unsplash:      Service{p.url("UNSPLASH_API_BASE_URL", defaultUnsplash), values["UNSPLASH_ACCESS_KEY"]},
		AppEnv:        p.appEnv(),
	}
	config.secrets = secretsOf(values, config.AppEnv)
	return config, errors.Join(p.problems...)
}

type parser struct {
	values   Values
	problems []error
}

func (p *parser) reject(name, want string) {
	p.problems = append(p.problems, fmt.Errorf("%s must be %s", name, want))
}

func (p *parser) address(name string) string {
	address := cmp.Or(p.values[name], DefaultAddr)
	_, port, err := net.SplitHostPort(address)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		p.reject(name, "a host and port, such as "+DefaultAddr)
	}
	return address
}

func (p *parser) url(name, fallback string) string {
	if p.values[name] == "" {
		return fallback
	}
	parsed, err := url.Parse(p.values[name])
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		p.reject(name, "a URL that starts with http:// or https://")
	}
	return strings.TrimRight(p.values[name], "/")
}

var domainOrOrigin = regexp.MustCompile(`^(https?://([a-z0-9-]+\.)*[a-z][a-z0-9-]*(:\d{1,5})?|([a-z0-9-]+\.)*[a-z][a-z0-9-]*)$`)

func (p *parser) hostingDomain(name string) string {
	domain := strings.ToLower(cmp.Or(p.values[name], DefaultHosting))
	domain = strings.Trim(strings.Replace(domain, "*.", "", 1), "./")
	if !domainOrOrigin.MatchString(domain) {
		p.reject(name, "a domain such as apps.example.com, or an origin such as https://apps.example.com")
	}
	return domain
}

// choice defaults to the first option.
func (p *parser) choice(name string, options ...string) string {
	value := cmp.Or(strings.ToLower(p.values[name]), options[0])
	if !slices.Contains(options, value) {
		p.reject(name, "one of "+strings.Join(options, ", "))
	}
	return value
}

func (p *parser) flag(name string) bool {
	return slices.Contains([]string{"true", "1", "yes", "on"}, p.choice(name, "false", "true", "0", "1", "no", "yes", "off", "on"))
}

func (p *parser) number(name string, fallback float64) float64 {
	if p.values[name] == "" {
		return fallback
	}
	value, err := strconv.ParseFloat(p.values[name], 64)
	if inRange := value > 0 && value < 1e15; err != nil || !inRange {
		p.reject(name, "a number above zero, without separators")
	}
	return value
}

func (p *parser) folder(name string, userDir func() (string, error)) string {
	folder, err := p.values[name], error(nil)
	if rest, ok := strings.CutPrefix(folder, "~/"); ok {
		folder, err = os.UserHomeDir()
		folder = filepath.Join(folder, rest)
	} else if folder == "" {
		folder, err = userDir()
		folder = filepath.Join(folder, "eveable")
	}
	if err == nil {
		folder, err = filepath.Abs(folder)
	}
	if err != nil {
		p.reject(name, "a folder: "+err.Error())
	}
	return folder
}

func userDataDir() (string, error) {
	if runtime.GOOS != "linux" {
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func (p *parser) appEnv() map[string]string {
	const setting = "EVEABLE_DEPLOY_ENV_ALLOWLIST"
	env := map[string]string{}
	for _, name := range strings.FieldsFunc(p.values.first(setting, "MAYAR_DEPLOY_ENV_ALLOWLIST"), isSeparator) {
		name = strings.ToUpper(name)
		if slices.Contains(ownSecrets, name) {
			p.reject(setting, "free of Eveable's own keys, but it lists "+name+"; give the app a value of its own instead")
		} else if value := p.values[name]; value != "" {
			env[name] = value
		}
	}
	return env
}

func isSeparator(r rune) bool { return r == ',' || r == ';' || r == ' ' }
