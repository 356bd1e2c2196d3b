-- One text serves SQLite and Postgres. Times are Unix milliseconds.

-- +goose Up
CREATE TABLE sessions (
    id           TEXT PRIMARY KEY,
    owner        TEXT NOT NULL,
    token        TEXT NOT NULL,
    preview_name TEXT NOT NULL UNIQUE,
    task         BOOLEAN NOT NULL,
    attempt      BIGINT NOT NULL DEFAULT 0,
    next_seq     BIGINT NOT NULL DEFAULT 0,
    summary      TEXT NOT NULL DEFAULT '{}',
    created_at   BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL
);
CREATE INDEX sessions_by_owner ON sessions (owner, updated_at);

CREATE TABLE events (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    step_key   TEXT NOT NULL,
    type       TEXT NOT NULL,
    data       TEXT NOT NULL,
    PRIMARY KEY (session_id, seq)
);

CREATE TABLE blobs (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (session_id, name)
);

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value BYTEA NOT NULL
);
