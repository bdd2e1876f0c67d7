package config

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Agree swaps this machine's secret for the one that the whole installation uses.
type Agree func(offered string) (string, error)

// Alone is the Agree of an installation with one machine.
func Alone(offered string) (string, error) { return offered, nil }

// StoredToken reads the access token in the data folder, and makes one the first time.
func StoredToken(dataDir string, agree Agree) (string, error) {
	return storedSecret(filepath.Join(dataDir, "token"), "the access token", rand.Text, agree)
}

// BackupKeyFile is the name, in the data folder, of the key that seals the secrets in backups.
const BackupKeyFile = "backup-key"

// StoredBackupKey reads that key, and makes one the first time.
func StoredBackupKey(dataDir string) (string, error) {
	return storedSecret(filepath.Join(dataDir, BackupKeyFile), "the backups' key", rand.Text, Alone)
}

func storedSecret(path, name string, generate func() string, agree Agree) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	if secret := strings.TrimSpace(string(content)); secret != "" {
		return agree(secret)
	}
	secret, err := agree(generate())
	if err == nil {
		err = os.WriteFile(path, []byte(secret+"\n"), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("save %s: %w", name, err)
	}
	return secret, nil
}
