package config

import (
	"cmp"
	"net/netip"
	"runtime"
	"strings"
)

// What one user may use, unless the settings say otherwise.
const (
	DefaultUserRequests = 3000
	DefaultUserStreams  = 200
	DefaultUserSessions = 8
	DefaultUserBuilds   = 500
	DefaultUserTokens   = 100_000_000
	DefaultUserCost     = 100.0
)

// Team is how several people share a server.
type Team struct {
	// Accounts asks for them. Once one exists, they are on whatever this says.
	Accounts bool
	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// BuildSlots is how many builds, checks and test runs a node does at once.
	BuildSlots int
	PerUser    UserLimits
	OpenID     OpenID
}

// UserLimits bound each account.
type UserLimits struct {
	RequestsPerMinute int     `json:"requestsPerMinute"`
	Streams           int     `json:"streams"`
	BusySessions      int     `json:"busySessions"`
	DailyBuilds       int     `json:"dailyBuilds"`
	DailyTokens       int     `json:"dailyTokens"`
	DailyCost         float64 `json:"dailyCost"`
}

func (p *parser) team() Team {
	return Team{
		Accounts:       p.flag("EVEABLE_ACCOUNTS"),
		TrustedProxies: p.networks("EVEABLE_TRUSTED_PROXIES"),
		OpenID:         p.openID(),
		// A build keeps about two cores busy. With only one slot, a slow one would stop everyone.
		BuildSlots: p.count("EVEABLE_BUILD_SLOTS", max(2, runtime.GOMAXPROCS(0)/2)),
		PerUser: UserLimits{
			RequestsPerMinute: p.count("EVEABLE_USER_REQUESTS_PER_MINUTE", DefaultUserRequests),
			Streams:           p.count("EVEABLE_USER_STREAMS", DefaultUserStreams),
			BusySessions:      p.count("EVEABLE_USER_BUSY_SESSIONS", DefaultUserSessions),
			DailyBuilds:       p.count("EVEABLE_USER_DAILY_BUILDS", DefaultUserBuilds),
			DailyTokens:       p.count("EVEABLE_USER_DAILY_TOKENS", DefaultUserTokens),
			DailyCost:         p.dollars("EVEABLE_USER_DAILY_COST", DefaultUserCost),
		},
	}
}

func (p *parser) networks(name string) (networks []netip.Prefix) {
	for _, text := range strings.FieldsFunc(cmp.Or(p.values[name], "127.0.0.0/8 ::1"), isSeparator) {
		if address, err := netip.ParseAddr(text); err == nil {
			networks = append(networks, netip.PrefixFrom(address, address.BitLen()))
		} else if network, err := netip.ParsePrefix(text); err == nil {
			networks = append(networks, network)
		} else {
			p.reject(name, "addresses or networks, such as 172.18.0.0/16, and "+text+" is neither")
		}
	}
	return networks
}
