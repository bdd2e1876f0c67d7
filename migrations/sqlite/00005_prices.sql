-- +goose Up
-- The prices that the user imported. A symbol's bars are always read together, so they are one value: see market.EncodeBars.
CREATE TABLE imported_prices (
    symbol      TEXT PRIMARY KEY,
    file_name   TEXT NOT NULL,
    bar_count   INTEGER NOT NULL,
    first_date  TEXT NOT NULL,
    last_date   TEXT NOT NULL,
    units       TEXT NOT NULL,
    notes       TEXT NOT NULL,
    imported_at INTEGER NOT NULL,
    bars        BLOB NOT NULL
);
