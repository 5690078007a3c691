package testenv

import (
	"fmt"
	"os"
	"strings"

	"github.com/stretchr/testify/require"
)

// Memory reads a size in bytes from Linux's status of a process, such as VmRSS or its peak VmHWM.
func Memory(t require.TestingT, pid int, field string) int64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(t, err)
	_, value, _ := strings.Cut(string(status), "\n"+field+":")
	var kibibytes int64
	_, err = fmt.Sscan(value, &kibibytes)
	require.NoError(t, err, "read %s", field)
	return kibibytes << 10
}
