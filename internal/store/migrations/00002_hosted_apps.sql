-- +goose Up
CREATE TABLE hosted_apps (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    name       TEXT NOT NULL UNIQUE,
    commit_id  TEXT NOT NULL,
    running    BOOLEAN NOT NULL
);
