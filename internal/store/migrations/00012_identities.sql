-- +goose Up
-- Who a user is at an OpenID Connect provider. A row outlasts its link and its user, so that neither comes back uninvited.
CREATE TABLE identities (
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    user_id TEXT NOT NULL,
    label   TEXT NOT NULL,
    linked  BOOLEAN NOT NULL,
    PRIMARY KEY (issuer, subject)
);
CREATE INDEX identities_by_user ON identities (user_id);

-- The names of removed users, for whom a listed email domain no longer makes an account.
CREATE TABLE removed_names (
    name TEXT PRIMARY KEY
);
