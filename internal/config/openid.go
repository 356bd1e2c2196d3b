package config

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"strings"
)

// OpenID is the provider through which people can sign in. With no Issuer there is none.
type OpenID struct {
	Issuer, ClientID, ClientSecret string
	// Name is what people know the provider as.
	Name string
	// Domains are those whose verified email addresses get an account without an invitation.
	Domains []string
}

var emailDomain = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z0-9-]+$`)

func (p *parser) openID() OpenID {
	const issuer, clientID, domains = "EVEABLE_OIDC_ISSUER", "EVEABLE_OIDC_CLIENT_ID", "EVEABLE_OIDC_DOMAINS"
	provider := OpenID{
		Issuer:   strings.TrimSuffix(p.values[issuer], "/.well-known/openid-configuration"),
		ClientID: p.values[clientID], ClientSecret: p.values["EVEABLE_OIDC_CLIENT_SECRET"],
		Name: cmp.Or(p.values["EVEABLE_OIDC_NAME"], "single sign-on"),
	}
	for _, domain := range strings.FieldsFunc(strings.ToLower(p.values[domains]), isSeparator) {
		domain = strings.TrimPrefix(domain, "@")
		provider.Domains = append(provider.Domains, domain)
		if !emailDomain.MatchString(domain) {
			p.reject(domains, "whole domains, such as example.com, and "+domain+" is not one")
		}
	}
	switch {
	case provider.Issuer == "" && provider.ClientID == "" && provider.ClientSecret == "" && provider.Domains == nil:
	case !isPrivateChannel(provider.Issuer):
		p.reject(issuer, "the provider's https address, such as https://accounts.example.com")
	case provider.ClientID == "":
		p.reject(clientID, "set to the id that the provider gave Eveable")
	}
	return provider
}

// isPrivateChannel allows plain HTTP only on this machine, since whoever can alter the provider's keys can sign in as anyone.
func isPrivateChannel(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}
	host := parsed.Hostname()
	return parsed.Scheme == "https" || parsed.Scheme == "http" && (host == "localhost" || net.ParseIP(host).IsLoopback())
}
