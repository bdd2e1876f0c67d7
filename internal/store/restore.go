package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"bullpen/internal/research"
)

// Restored is what a restore leaves to its caller.
type Restored struct {
	// Locked means that the backup's secrets were left out, since they are sealed with another folder's key.
	Locked bool
	// Replaced is where the database that was there now is, if there was one.
	Replaced string
	// Caught means that the tokens revoked and the money spent since the backup were taken from that database.
	Caught bool
	// Secrets are those of a backup from PostgreSQL, by name. Beside SQLite they belong in files.
	Secrets map[string]string
	Copied  []Copied // into PostgreSQL
}

// RestoreFile makes a backup the folder's SQLite database.
func RestoreFile(ctx context.Context, dir, backup string) (restored Restored, err error) {
	err = restored.withStaged(ctx, dir, backup, func(staged string) error {
		err := changeFile(ctx, staged, func(tx *sql.Tx) (err error) {
			restored.Secrets, err = takeSecrets(ctx, tx)
			return err
		})
		if err != nil {
			return err
		}
		return whileUnused(dir, func() (err error) {
			path := filepath.Join(dir, FileName)
			restored.Caught = catchUp(ctx, staged, path) == nil // it may be missing or damaged
			if restored.Replaced, err = setAside(dir, path); err != nil {
				return err
			}
			return os.Rename(staged, path)
		})
	})
	return restored, err
}

// catchUp brings along what going back in time must not undo: revoking a token, and spending.
func catchUp(ctx context.Context, staged, current string) error {
	return changeFile(ctx, staged, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `ATTACH $1 AS later;
			INSERT OR REPLACE INTO api_tokens SELECT * FROM later.api_tokens WHERE revoked_at > 0;
			INSERT OR REPLACE INTO spend SELECT l.* FROM later.spend AS l LEFT JOIN main.spend AS s USING (day, preset_name, model)
			WHERE l.calls > COALESCE(s.calls, 0)`, fileURL(current, "mode=ro"))
		return err
	})
}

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

// withStaged checks a backup, and lends out a private copy of it in today's format.
func (r *Restored) withStaged(ctx context.Context, dir, backup string, use func(staged string) error) error {
	source, err := readFile(backup)
	if err != nil {
		return err
	}
	defer source.Close()
	return withScratchFile(dir, func(staged string) error {
		if err := r.stage(ctx, dir, source, staged); err != nil {
			if err = diagnose(err); errors.Is(err, ErrDamaged) { // whose advice is for the database in use
				err = errors.New("it is damaged, or is not a file that bullpen backup made")
			}
			return fmt.Errorf("nothing was changed, because %s cannot be used: %w", backup, err)
		}
		if err := source.Close(); err != nil {
			return err
		}
		return use(staged)
	})
}

func (r *Restored) stage(ctx context.Context, dir string, source database, path string) error {
	if err := source.checkFile(ctx); err != nil {
		return err
	}
	if err := source.backUp(ctx, path); err != nil {
		return err
	}
	err := changeFile(ctx, path, func(tx *sql.Tx) (err error) {
		if r.Locked, err = unseal(ctx, tx, dir); err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM sign_ins`) // some may have signed out since
		}
		return err
	})
	if err != nil {
		return err
	}
	file, err := openFile(path, 1, "_pragma=foreign_keys(1)")
	if err != nil {
		return err
	}
	return errors.Join(database{DB: file.db}.migrate(ctx, "", slog.New(slog.DiscardHandler)), file.db.Close())
}

// whileUnused refuses if any process has the folder's SQLite database open, and keeps new ones waiting.
func whileUnused(dir string, work func() error) (err error) {
	self, err := registerProcess(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, self.unregister()) }()
	turn := flock.New(filepath.Join(dir, FileName+".lock"))
	if err := turn.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, turn.Unlock()) }()
	if used, err := self.others(); err != nil {
		return err
	} else if used {
		return research.Errorf(research.FaultConflict, "a Bullpen is using the database in %s; stop it first", dir)
	}
	return work()
}

// setAside moves a database, damaged or not, among the backups.
func setAside(dir, path string) (string, error) {
	aside, err := backupPath(dir, "replaced")
	if err != nil {
		return "", err
	}
	for _, suffix := range []string{"-shm", "-wal", ""} {
		if err = os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if err != nil {
		return "", nil //nolint:nilerr // there was none
	}
	return aside, nil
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
