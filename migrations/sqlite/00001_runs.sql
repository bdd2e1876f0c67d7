-- +goose Up
-- Times are milliseconds since the epoch, with 0 for "not yet". Money is billionths of a US dollar.

-- The text of every team file that was saved or run, by its digest.
CREATE TABLE definitions (
    digest TEXT PRIMARY KEY,
    source TEXT NOT NULL
);

-- A version with no digest records a delete, or a reset to the bundled team.
CREATE TABLE preset_versions (
    name       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    digest     TEXT REFERENCES definitions,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (name, version)
) WITHOUT ROWID;

-- Every step of a run rewrites its row, so anything long is in run_inputs.
CREATE TABLE runs (
    number          INTEGER PRIMARY KEY AUTOINCREMENT,
    id              TEXT NOT NULL UNIQUE,
    preset_name     TEXT NOT NULL,
    preset_title    TEXT NOT NULL,
    preset_version  INTEGER NOT NULL,
    preset_source   TEXT NOT NULL,
    digest          TEXT NOT NULL REFERENCES definitions,
    status          TEXT NOT NULL,
    error           TEXT NOT NULL DEFAULT '',
    as_of           TEXT NOT NULL,
    rehearsal       BOOLEAN NOT NULL,
    origin          TEXT NOT NULL,
    resumed_from    TEXT NOT NULL,
    model           TEXT NOT NULL DEFAULT '',
    budget_cost     BIGINT NOT NULL,
    budget_tokens   BIGINT NOT NULL,
    input_tokens    BIGINT NOT NULL DEFAULT 0,
    cached_tokens   BIGINT NOT NULL DEFAULT 0,
    output_tokens   BIGINT NOT NULL DEFAULT 0,
    cost            BIGINT NOT NULL DEFAULT 0,
    unpriced_calls  BIGINT NOT NULL DEFAULT 0,
    estimated_calls BIGINT NOT NULL DEFAULT 0,
    assumed_cost    BIGINT NOT NULL DEFAULT 0,
    task_count      INTEGER NOT NULL,
    completed_count INTEGER NOT NULL DEFAULT 0,
    last_event      BIGINT NOT NULL DEFAULT 0,
    -- Only the holder of the current epoch may write to the run.
    epoch           BIGINT NOT NULL DEFAULT 0,
    created_at      BIGINT NOT NULL,
    started_at      BIGINT NOT NULL DEFAULT 0,
    completed_at    BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_status ON runs (status, number);
CREATE INDEX runs_by_preset ON runs (preset_name, number);

CREATE TABLE run_inputs (
    run_id       TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    user_vars    TEXT NOT NULL,
    asked_budget TEXT NOT NULL,
    warnings     TEXT NOT NULL,
    replay       TEXT NOT NULL DEFAULT '{}',
    background   TEXT NOT NULL
);

-- One row for each run that has not ended.
CREATE TABLE leases (
    run_id     TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    owner      TEXT NOT NULL,
    job_id     BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE idempotency_keys (
    run_id         TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    key            TEXT NOT NULL UNIQUE,
    request_digest TEXT NOT NULL
);

CREATE TABLE tasks (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    id           TEXT NOT NULL,
    position     INTEGER NOT NULL,
    agent_id     TEXT NOT NULL,
    role         TEXT NOT NULL,
    depends_on   TEXT NOT NULL,
    inputs       TEXT NOT NULL,
    depth        INTEGER NOT NULL,
    fingerprint  TEXT NOT NULL,
    status       TEXT NOT NULL,
    outcome      TEXT NOT NULL,
    error        TEXT NOT NULL,
    hopeless     BOOLEAN NOT NULL,
    blocked_by   TEXT NOT NULL,
    retries      INTEGER NOT NULL,
    kept_from    TEXT NOT NULL,
    started_at   BIGINT NOT NULL,
    completed_at BIGINT NOT NULL,
    findings     TEXT NOT NULL DEFAULT '{}',
    prompt       TEXT NOT NULL,
    summary      TEXT NOT NULL,
    PRIMARY KEY (run_id, id)
);

CREATE TABLE attempts (
    run_id          TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    task_id         TEXT NOT NULL,
    attempt         INTEGER NOT NULL,
    model           TEXT NOT NULL,
    outcome         TEXT NOT NULL DEFAULT '',
    error           TEXT NOT NULL DEFAULT '',
    iterations      INTEGER NOT NULL DEFAULT 0,
    elapsed_ms      BIGINT NOT NULL DEFAULT 0,
    input_tokens    BIGINT NOT NULL DEFAULT 0,
    cached_tokens   BIGINT NOT NULL DEFAULT 0,
    output_tokens   BIGINT NOT NULL DEFAULT 0,
    cost            BIGINT NOT NULL DEFAULT 0,
    unpriced_calls  BIGINT NOT NULL DEFAULT 0,
    estimated_calls BIGINT NOT NULL DEFAULT 0,
    assumed_cost    BIGINT NOT NULL DEFAULT 0,
    started_at      BIGINT NOT NULL,
    completed_at    BIGINT NOT NULL DEFAULT 0,
    draft           TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (run_id, task_id, attempt)
) WITHOUT ROWID;

-- The transcript is the checkpoint. Its key makes it impossible to commit one step twice.
CREATE TABLE messages (
    run_id       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    task_id      TEXT NOT NULL,
    attempt      INTEGER NOT NULL,
    seq          INTEGER NOT NULL,
    role         TEXT NOT NULL,
    note         TEXT NOT NULL,
    tool_call_id TEXT NOT NULL,
    cut          BOOLEAN NOT NULL,
    failed       BOOLEAN NOT NULL,
    evidence_id  TEXT NOT NULL,
    replaces     INTEGER NOT NULL,
    created_at   BIGINT NOT NULL,
    content      TEXT NOT NULL,
    tool_calls   TEXT NOT NULL,
    private      TEXT NOT NULL,
    whole        TEXT NOT NULL,
    PRIMARY KEY (run_id, task_id, attempt, seq)
);

CREATE TABLE artifacts (
    run_id  TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    task_id TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    path    TEXT NOT NULL,
    bytes   BIGINT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (run_id, task_id, attempt, path)
);

CREATE TABLE evidence (
    run_id     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    source     TEXT NOT NULL,
    period     TEXT NOT NULL,
    unit       TEXT NOT NULL,
    request    TEXT NOT NULL,
    basis      TEXT NOT NULL, -- JSON: the inputs of a calculation, or null
    bytes      BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    content    TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
);

CREATE TABLE events (
    run_id     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    type       TEXT NOT NULL,
    agent_id   TEXT NOT NULL,
    task_id    TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    data       TEXT NOT NULL,
    PRIMARY KEY (run_id, seq)
) WITHOUT ROWID;

-- Every request to a model, under the run that paid for it. A resumed run does not copy them.
CREATE TABLE calls (
    run_id          TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    task_id         TEXT NOT NULL,
    attempt         INTEGER NOT NULL,
    seq             INTEGER NOT NULL,
    model           TEXT NOT NULL,
    input_tokens    BIGINT NOT NULL,
    cached_tokens   BIGINT NOT NULL,
    output_tokens   BIGINT NOT NULL,
    cost            BIGINT NOT NULL,
    unpriced_calls  BIGINT NOT NULL,
    estimated_calls BIGINT NOT NULL,
    assumed_cost    BIGINT NOT NULL DEFAULT 0,
    elapsed_ms      BIGINT NOT NULL,
    error           TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    -- Set on a guess at a call whose owner went silent: its reservation, by which the true record replaces it.
    guess_at        TEXT NOT NULL DEFAULT ''
);
CREATE INDEX calls_by_run ON calls (run_id);

-- Totals for each UTC day. They outlive the runs, so deleting one does not lift the daily cap.
CREATE TABLE spend (
    day             TEXT NOT NULL,
    preset_name     TEXT NOT NULL,
    model           TEXT NOT NULL,
    calls           BIGINT NOT NULL,
    input_tokens    BIGINT NOT NULL,
    cached_tokens   BIGINT NOT NULL,
    output_tokens   BIGINT NOT NULL,
    cost            BIGINT NOT NULL,
    unpriced_calls  BIGINT NOT NULL,
    estimated_calls BIGINT NOT NULL,
    assumed_cost    BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (day, preset_name, model)
) WITHOUT ROWID;

CREATE TABLE sign_ins (
    digest     TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;
