-- +goose Up
CREATE TABLE nodes (
    id      TEXT PRIMARY KEY,
    life    TEXT NOT NULL UNIQUE,
    address TEXT NOT NULL,
    key_id  TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);

-- The life of the node that runs the session's turns and sandboxes. It holds only while that life is in nodes.
ALTER TABLE sessions ADD COLUMN home TEXT NOT NULL DEFAULT '';
-- Attempts at the running turn since it last got any further.
ALTER TABLE sessions ADD COLUMN stalls BIGINT NOT NULL DEFAULT 0;
