package store

import (
	"context"
	"database/sql"
	"errors"
)

// The secrets that machines share.
const (
	SecretToken   = "token"
	SecretWebhook = "webhook"
)

// SharedSecret returns the secret of that name, which is the offered one unless another came first.
func (s *Store) SharedSecret(ctx context.Context, name, offered string) (string, error) {
	return writeValue(ctx, s, func(tx *Tx) (string, error) {
		if err := tx.do(`INSERT INTO shared_secrets (name, secret) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, offered); err != nil {
			return "", err
		}
		return one(tx, column[string], `SELECT secret FROM shared_secrets WHERE name = $1`, name)
	})
}

// takeSecrets moves the shared secrets out of a SQLite file. Left there, they would
// come back in a later copy to PostgreSQL, however often they had been changed since.
func takeSecrets(ctx context.Context, tx *sql.Tx) (map[string]string, error) {
	secrets := map[string]string{}
	for _, name := range []string{SecretToken, SecretWebhook} {
		var secret string
		err := tx.QueryRowContext(ctx, `DELETE FROM shared_secrets WHERE name = $1 RETURNING secret`, name).Scan(&secret)
		if err == nil {
			secrets[name] = secret
		} else if !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
	}
	return secrets, nil
}
