-- +goose Up
CREATE TABLE jobs (
    number               INTEGER PRIMARY KEY AUTOINCREMENT,
    id                   TEXT NOT NULL UNIQUE,
    revision             TEXT NOT NULL,
    preset_name          TEXT NOT NULL, -- the team that it runs, also for a plain prompt
    created_at           BIGINT NOT NULL,
    next_run_at          BIGINT NOT NULL,
    paused               BOOLEAN NOT NULL,
    pause_reason         TEXT NOT NULL,
    status               TEXT NOT NULL,
    last_firing          BIGINT NOT NULL,
    last_dispatch_at     BIGINT NOT NULL,
    last_completed_at    BIGINT NOT NULL,
    consecutive_failures INTEGER NOT NULL,
    last_error           TEXT NOT NULL,
    failure_kind         TEXT NOT NULL,
    usage                TEXT NOT NULL,
    plan                 TEXT NOT NULL
);
CREATE INDEX jobs_due ON jobs (next_run_at) WHERE NOT paused;
CREATE INDEX jobs_by_preset ON jobs (preset_name);
CREATE INDEX jobs_in_trouble ON jobs (id) WHERE pause_reason <> '' OR (status = 'failed' AND NOT paused);

CREATE TABLE firings (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id        TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    revision      TEXT NOT NULL,
    scheduled_at  BIGINT NOT NULL,
    slots         BIGINT NOT NULL,
    manual        BOOLEAN NOT NULL,
    status        TEXT NOT NULL,
    reason        TEXT NOT NULL,
    late          BOOLEAN NOT NULL,
    lead          TEXT NOT NULL,
    dispatched_at BIGINT NOT NULL,
    ended_at      BIGINT NOT NULL,
    retries       INTEGER NOT NULL,
    retry_at      BIGINT NOT NULL,
    counted       BOOLEAN NOT NULL,
    announced     INTEGER NOT NULL
);
-- Whatever else goes wrong, a slot cannot be recorded twice.
CREATE UNIQUE INDEX firings_by_slot ON firings (job_id, scheduled_at) WHERE NOT manual;
CREATE INDEX firings_by_job ON firings (job_id, scheduled_at, id);
CREATE INDEX firings_working ON firings (job_id) WHERE status IN ('dispatched', 'researching');
CREATE INDEX firings_to_retry ON firings (retry_at) WHERE retry_at > 0;
CREATE INDEX firings_with_briefs ON firings (ended_at) WHERE announced > 1;

-- run_id is no foreign key: a deleted run keeps its place in the brief, without its text.
CREATE TABLE firing_runs (
    firing_id BIGINT NOT NULL REFERENCES firings ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    symbol    TEXT NOT NULL,
    topic     TEXT NOT NULL,
    compared  BOOLEAN NOT NULL,
    run_id    TEXT NOT NULL UNIQUE,
    status    TEXT NOT NULL,
    error     TEXT NOT NULL,
    passing   BOOLEAN NOT NULL,
    usage     TEXT NOT NULL,
    conclusions TEXT NOT NULL DEFAULT '{}',
    report    TEXT NOT NULL,
    deleted   BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (firing_id, position)
);
CREATE INDEX firing_runs_by_topic ON firing_runs (topic, firing_id) WHERE status = 'completed';

CREATE TABLE deliveries (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    job_id     TEXT NOT NULL,
    firing_id  BIGINT NOT NULL REFERENCES firings ON DELETE CASCADE,
    status     TEXT NOT NULL,
    error      TEXT NOT NULL,
    tries      INTEGER NOT NULL,
    parts_sent INTEGER NOT NULL,
    queued_at  BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    bulletin   TEXT NOT NULL
);
CREATE INDEX deliveries_by_job ON deliveries (job_id, number);
CREATE INDEX deliveries_by_firing ON deliveries (firing_id, number);
CREATE INDEX deliveries_due ON deliveries (due_at) WHERE due_at > 0;
CREATE INDEX deliveries_in_trouble ON deliveries (job_id) WHERE error <> '';
