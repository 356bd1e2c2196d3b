package domains

import "net/url"

// OnlyHere reports whether a domain or an origin leads to the computer that asks for it, and so is of no use on any other.
func OnlyHere(address string) bool {
	return Layout{Hosting: HostingOrigin(address, &url.URL{})}.IsLocal()
}
