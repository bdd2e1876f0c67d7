package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// process is this program's entry among those that share the database. Each holds a lock
// file of its own, so a free lock proves at once that the owner of a run is dead.
// On PostgreSQL there is no lock, and only a lease can tell.
type process struct {
	id   string
	dir  string
	lock *flock.Flock
}

func newProcessID() string { return strings.ToLower(rand.Text()[:12]) }

func registerProcess(dataDir string) (*process, error) {
	p := &process{id: newProcessID(), dir: filepath.Join(dataDir, "processes")}
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return nil, err
	}
	p.lock = flock.New(filepath.Join(p.dir, p.id))
	return p, p.lock.Lock()
}

func (p *process) unregister() error {
	if p.lock == nil {
		return nil
	}
	return errors.Join(p.lock.Unlock(), os.RemoveAll(p.lock.Path()))
}

// others reports whether another process has the database open.
func (p *process) others() (bool, error) {
	entries, err := os.ReadDir(p.dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != p.id && p.alive(e.Name()) }), err
}

// alive reports whether a process holds its lock, and tidies up if not.
func (p *process) alive(id string) bool {
	if id == p.id || p.lock == nil {
		return true
	}
	other := flock.New(filepath.Join(p.dir, filepath.Base(id)))
	// Shared, so that two who look at once do not take each other for the owner.
	free, err := other.TryRLock()
	if err != nil || !free {
		return true
	}
	_ = other.Unlock()
	// A new file may be that of a process that is about to lock it, and would pass for dead ever after.
	if info, err := os.Stat(other.Path()); err == nil && time.Since(info.ModTime()) > time.Minute {
		_ = os.Remove(other.Path())
	}
	return false
}
