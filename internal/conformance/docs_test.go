package conformance_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/planewright/planewright/internal/conformance"
	"github.com/planewright/planewright/internal/testenv"
)

func TestMigrationPageShowsEveryDifference(t *testing.T) {
	page, err := os.ReadFile(testenv.Root("docs", "migrating-from-roks.md"))
	require.NoError(t, err)
	for heading, list := range map[string][]conformance.Allowed{"In the management cluster": managementDifferences, "In the guest": guestDifferences} {
		section := "### " + heading + "\n\n| Difference | Reason |\n|---|---|\n"
		for _, entry := range list {
			section += "| " + entry.What + " | " + entry.Why + " |\n"
		}
		if !strings.Contains(string(page)+"\n", section+"\n") {
			t.Errorf("the page must hold this section:\n%s", section)
		}
	}
}
