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

// Restored is what RestoreFile leaves to its caller.
type Restored struct {
	// Replaced is where the database that was there now is, if there was one.
	Replaced string
	// Secrets are those of a backup from PostgreSQL, by name. Beside SQLite they belong in files.
	Secrets map[string]string
}

// RestoreFile makes a backup the folder's SQLite database.
func RestoreFile(ctx context.Context, dir, backup string) (restored Restored, err error) {
	err = withStaged(ctx, dir, backup, func(staged string) (err error) {
		if restored.Secrets, err = takeSecrets(ctx, staged); err != nil {
			return err
		}
		return whileUnused(dir, func() error {
			path := filepath.Join(dir, FileName)
			if restored.Replaced, err = setAside(dir, path); err != nil {
				return err
			}
			return os.Rename(staged, path)
		})
	})
	return restored, err
}

// RestoreInto fills an empty PostgreSQL database from a backup, all or nothing, and reads every row back.
func RestoreInto(ctx context.Context, dir, url, backup string) (copied []Copied, err error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	err = withStaged(ctx, dir, backup, func(staged string) error {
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
			copied, err = db.fill(ctx, file, servers)
		}
		if err != nil {
			return fmt.Errorf("copy into the PostgreSQL database %s: %w", describe(config), diagnose(err))
		}
		return nil
	})
	return copied, err
}

// CopyToPostgres is RestoreInto from the folder's own SQLite database, which it leaves as it is.
func CopyToPostgres(ctx context.Context, dir, url string) (copied []Copied, err error) {
	err = whileUnused(dir, func() error {
		copied, err = RestoreInto(ctx, dir, url, filepath.Join(dir, FileName))
		return err
	})
	return copied, err
}

// withStaged checks a backup, and lends out a private copy of it in today's format.
func withStaged(ctx context.Context, dir, backup string, use func(staged string) error) error {
	source, err := readFile(backup)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(dir, "restoring-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	staged := filepath.Join(folder, FileName)
	if err := stage(ctx, source, staged); err != nil {
		return fmt.Errorf("nothing was changed, because %s cannot be used: %w", backup, diagnose(err))
	}
	if err := source.Close(); err != nil {
		return err
	}
	return use(staged)
}

func stage(ctx context.Context, source database, path string) error {
	if err := source.checkFile(ctx); err != nil {
		return err
	}
	if err := source.backUp(ctx, path); err != nil {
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
