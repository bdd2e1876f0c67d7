-- +goose Up
-- A revoked token keeps its row, so that its name on old runs never comes to mean another.
CREATE TABLE api_tokens (
    name       TEXT PRIMARY KEY,
    digest     TEXT NOT NULL UNIQUE,
    read_only  BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL
);
ALTER TABLE run_inputs ADD COLUMN token_name TEXT NOT NULL DEFAULT '';
ALTER TABLE preset_versions ADD COLUMN token_name TEXT NOT NULL DEFAULT '';

-- Runs whose transcripts and evidence were removed for their age.
CREATE TABLE trimmed_runs (
    run_id     TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    trimmed_at BIGINT NOT NULL
) WITHOUT ROWID;

-- What one machine keeps in its data folder and several must share: the access token and the webhook key.
CREATE TABLE shared_secrets (
    name   TEXT PRIMARY KEY,
    secret TEXT NOT NULL
);

-- Model calls in flight: the most that each may use, and as JSON the call that is counted if its process dies.
CREATE TABLE reservations (
    id         TEXT PRIMARY KEY,
    run_id     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    cost       BIGINT NOT NULL,
    tokens     BIGINT NOT NULL,
    if_lost    TEXT NOT NULL
);
