package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bullpen/internal/config"
	"bullpen/internal/research"
)

func load(environment map[string]string) (config.Config, error) {
	return config.Load(func(name string) string { return environment[name] })
}

func TestLoad_ZeroLiftsOnlyItsOwnCap(t *testing.T) {
	c, err := load(map[string]string{"BULLPEN_RUN_USD": " 0 ", "BULLPEN_HOSTS": "A.example, b.example"})
	require.NoError(t, err)
	assert.Equal(t, research.Budget{Tokens: research.DefaultCaps.Run.Tokens}, c.RunCap.Over(research.DefaultCaps.Run))
	assert.Equal(t, research.DefaultCaps.Day, c.DailyCap.Over(research.DefaultCaps.Day))
	assert.Equal(t, []string{"a.example", "b.example"}, c.Hosts)
	assert.Equal(t, "127.0.0.1:8899", c.Addr)
}

func TestLoad_NamesEveryBadValue(t *testing.T) {
	bad := map[string]string{"BULLPEN_MAX_CALLS": "0", "BULLPEN_RUN_USD": "NaN", "BULLPEN_DAILY_TOKENS": "-5", "BULLPEN_OFFLINE": "maybe"}
	_, err := load(bad)
	for name := range bad {
		assert.ErrorContains(t, err, name)
	}
}

func TestDelivery_ASavedPasswordStaysWithItsHost(t *testing.T) {
	saved := config.Delivery{SMTPHost: "a.example", SMTPPassword: "hush"}
	assert.Empty(t, config.Delivery{SMTPHost: "b.example"}.Or(saved).SMTPPassword)
	assert.Equal(t, saved, config.Delivery{SMTPHost: "a.example"}.Or(saved))
}
