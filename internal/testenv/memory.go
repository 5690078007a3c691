package testenv

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Memory reads a size in bytes from Linux's status of the process, such as VmRSS or its peak VmHWM.
func (p *Process) Memory(t testing.TB, field string) int64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
	require.NoError(t, err)
	_, value, _ := strings.Cut(string(status), "\n"+field+":")
	var kibibytes int64
	_, err = fmt.Sscan(value, &kibibytes)
	require.NoError(t, err, "read %s", field)
	return kibibytes << 10
}
