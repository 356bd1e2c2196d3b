-- +goose Up
CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL UNIQUE,
    admin         BOOLEAN NOT NULL,
    password_hash TEXT NOT NULL,
    created_at    BIGINT NOT NULL
);

-- Browser logins and API tokens. Only a digest of the secret is kept. An expires_at of 0 is never.
CREATE TABLE credentials (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    digest     TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    used_at    BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX credentials_by_user ON credentials (user_id);

-- With resets set to a user's id, it gives that user a new password in place of making an account.
CREATE TABLE invitations (
    id         TEXT PRIMARY KEY,
    invited_by TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    digest     TEXT NOT NULL UNIQUE,
    note       TEXT NOT NULL,
    admin      BOOLEAN NOT NULL,
    resets     TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE guesses (
    subject    TEXT PRIMARY KEY,
    made       BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Apart from the sessions, so that deleting one gives nothing back.
CREATE TABLE daily_usage (
    user_id      TEXT NOT NULL,
    day          TEXT NOT NULL,
    builds       BIGINT NOT NULL,
    tokens       BIGINT NOT NULL,
    microdollars BIGINT NOT NULL,
    PRIMARY KEY (user_id, day)
);
