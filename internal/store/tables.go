package store

// Each type's own comment says what it holds.

func (s *Store) Sessions() Sessions                 { return Sessions{s.db} }
func (s *Store) Blobs() Blobs                       { return Blobs{s.db} }
func (s *Store) Settings() Settings                 { return Settings{s.db} }
func (s *Store) Nodes() Nodes                       { return Nodes{s.db} }
func (s *Store) Users() Users                       { return Users{s.db} }
func (s *Store) Credentials() Credentials           { return Credentials{s.db} }
func (s *Store) Identities() Identities             { return Identities{s.db} }
func (s *Store) Guesses() Guesses                   { return Guesses{s.db} }
func (s *Store) Invitations() Invitations           { return Invitations{s.db} }
func (s *Store) Usage() Usage                       { return Usage{s.db} }
func (s *Store) Workspaces() Workspaces             { return Workspaces{s.db} }
func (s *Store) WorkspaceObjects() WorkspaceObjects { return WorkspaceObjects{s.db} }
func (s *Store) HostedApps() HostedApps             { return HostedApps{s.db} }
func (s *Store) Addresses() Addresses               { return Addresses{s.db} }
func (s *Store) Certificates() Certificates         { return Certificates{s.db} }
func (s *Store) Inbox() Inbox                       { return Inbox{s.db} }
func (s *Store) Space() Space                       { return Space{s.db} }

func (s *Store) Builds(sessionID string) Builds { return Builds{s.db, sessionID} }
func (s *Store) Health(sessionID string) Health { return Health{s.db, sessionID} }
func (s *Store) Visits(sessionID string) Visits { return Visits{s.db, sessionID} }
