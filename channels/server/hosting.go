package server

// Hosted is the origin of the hosted app with a name.
func (s *Server) Hosted(name string) string { return s.previews.HostedURL(name) }
