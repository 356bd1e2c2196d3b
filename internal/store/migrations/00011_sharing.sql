-- +goose Up
CREATE TABLE members (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    role       TEXT NOT NULL,
    PRIMARY KEY (session_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);

-- Only a digest of the link's code is kept. The owner is who made it, and it works while they have an account.
CREATE TABLE client_links (
    id         TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    owner      TEXT NOT NULL,
    digest     TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX client_links_by_session ON client_links (session_id);

-- A comment outlasts the link that it came by.
CREATE TABLE comments (
    id         TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    link_id    TEXT NOT NULL,
    number     BIGINT NOT NULL,
    author     TEXT NOT NULL,
    words      TEXT NOT NULL,
    pin        TEXT NOT NULL,
    version    BIGINT NOT NULL,
    resolved   BOOLEAN NOT NULL DEFAULT FALSE,
    input_id   TEXT NOT NULL DEFAULT '',
    created_at BIGINT NOT NULL,
    UNIQUE (session_id, number)
);
