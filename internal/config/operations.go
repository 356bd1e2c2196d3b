package config

import (
	"cmp"
	"log/slog"
	"net"
	"strconv"
	"time"
)

// DefaultDrain fits, with the stop that follows it, in the 90 seconds that systemd gives a service.
const DefaultDrain = time.Minute

var logLevels = map[string]slog.Level{"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}

func (p *parser) nodeAddress(name string) string {
	address := cmp.Or(p.values[name], "127.0.0.1:0")
	host, port, err := net.SplitHostPort(address)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || host == "" || net.ParseIP(host).IsUnspecified() {
		p.reject(name, "the host and port at which the other nodes reach this one, such as 10.0.0.5:2001")
	}
	return address
}

func (p *parser) seconds(name string, fallback time.Duration) time.Duration {
	if p.values[name] == "" {
		return fallback
	}
	count, err := strconv.ParseUint(p.values[name], 10, 31)
	if err != nil {
		p.reject(name, "a whole number of seconds")
	}
	return time.Duration(count) * time.Second
}
