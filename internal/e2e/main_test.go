//go:build e2e

package e2e

import (
	"testing"

	"github.com/planewright/planewright/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
