-- +goose Up
CREATE TABLE workspaces (
    id         TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    data       TEXT NOT NULL,
    -- An owner's default is the one chosen last, or else the oldest.
    chosen_at  BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);
CREATE INDEX workspaces_by_owner ON workspaces (owner);

CREATE TABLE workspace_objects (
    workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    name         TEXT NOT NULL,
    data         BYTEA NOT NULL,
    PRIMARY KEY (workspace_id, name)
);
