package store

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"path/filepath"

	"bullpen/internal/research"
)

// RestoreInto fills an empty PostgreSQL database from a backup, all or nothing, and reads every row back.
func RestoreInto(ctx context.Context, dir, url, backup string) (restored Restored, err error) {
	config, err := parseURL(url)
	if err != nil {
		return restored, err
	}
	err = restored.withStaged(ctx, dir, backup, func(staged string) error {
		file, err := readFile(staged)
		if err != nil {
			return err
		}
		defer file.Close()
		// A name of its own tells the copy's connections from the servers'.
		servers := config.RuntimeParams["application_name"]
		config.RuntimeParams["application_name"] = "copy by " + servers
		db := connect(config)
		defer db.Close()
		if err = prepare(ctx, db, dir, Options{Log: slog.New(slog.DiscardHandler)}); err == nil {
			restored.Copied, err = db.fill(ctx, file, servers)
		}
		if err != nil {
			return fmt.Errorf("copy into the PostgreSQL database %s: %w", describe(config), diagnose(err))
		}
		return nil
	})
	return restored, err
}

// CopyToPostgres is RestoreInto from the folder's own SQLite database, which it leaves as it is.
func CopyToPostgres(ctx context.Context, dir, url string) (restored Restored, err error) {
	err = whileUnused(dir, func() error {
		restored, err = RestoreInto(ctx, dir, url, filepath.Join(dir, FileName))
		return err
	})
	return restored, err
}

func (db database) fill(ctx context.Context, file database, servers string) ([]Copied, error) {
	from, err := file.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer from.Rollback()
	tables, err := tablesOf(ctx, from)
	if err != nil {
		return nil, err
	}
	to, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer to.Rollback()
	if _, err := to.ExecContext(ctx, alone().query, alone().args...); err != nil {
		return nil, err
	}
	if err := refuseUsed(ctx, tables, to); err != nil {
		return nil, err
	}
	if err := refuseConnected(ctx, servers, to); err != nil {
		return nil, err
	}
	copied, err := copyTables(ctx, tables, from, to)
	if err != nil {
		return nil, err
	}
	// Each counter goes on after the highest number that was copied.
	if _, err := to.ExecContext(ctx, `DO $$ DECLARE c record; BEGIN
		FOR c IN SELECT table_name AS t, column_name AS n FROM information_schema.columns WHERE table_schema = current_schema() AND is_identity = 'YES' LOOP
			EXECUTE format('SELECT setval(pg_get_serial_sequence(%L, %L), MAX(%I)) FROM %I', quote_ident(c.t), c.n, c.n, c.t);
		END LOOP; END $$`); err != nil {
		return nil, err
	}
	return copied, to.Commit()
}

// refuseUsed allows only what merely starting a server and signing in leave behind.
func refuseUsed(ctx context.Context, tables []table, tx *sql.Tx) error {
	for _, t := range tables {
		rows := quoted(t.name)
		switch t.name {
		case "shared_secrets", "sign_ins":
			continue
		case "settings":
			rows += ` WHERE document <> '{}'`
		}
		var used bool
		if err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM `+rows+`)`).Scan(&used); err != nil {
			return err
		}
		if used {
			return research.Errorf(research.FaultConflict, "it already holds data (%s), which is left as it is; create an empty database for the copy", t.name)
		}
	}
	return nil
}

// refuseConnected refuses while a server runs, which would go on with the token and webhook key that the copy replaces.
func refuseConnected(ctx context.Context, servers string, tx *sql.Tx) error {
	var connected bool
	err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1)`, servers).Scan(&connected)
	if err == nil && connected {
		return research.Errorf(research.FaultConflict, "a Bullpen is using it; stop it first")
	}
	return err
}
