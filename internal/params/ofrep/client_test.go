package ofrep_test

import (
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/params/ofrep"
)

func TestAURLWithAPasswordIsRefusedUnquoted(t *testing.T) {
	for _, url := range []string{"https://u:hunter2@flags", "https://u:1/hunter2@flags", "https://u:1?hunter2@flags"} {
		_, err := ofrep.NewClient(url, "")
		if err == nil || !strings.Contains(err.Error(), "credentials") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}
