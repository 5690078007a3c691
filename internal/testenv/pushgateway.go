package testenv

import (
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Gateway is a real Pushgateway on loopback.
type Gateway struct{ Address string }

// Pushgateway starts one for a test, from Debian's package.
func Pushgateway(t testing.TB) Gateway {
	t.Helper()
	address := FreeAddress(t)
	// Debian's build would otherwise keep its metrics in the system's file.
	Run(t, Program(t, "prometheus-pushgateway"), "--web.listen-address="+address, "--persistence.file=").WaitListening(t, address)
	return Gateway{Address: address}
}

// Await returns once exactly those instances of a job hold the metric.
func (g Gateway) Await(t testing.TB, metric, job string, instances ...string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		response, err := http.Get("http://" + g.Address + "/metrics")
		require.NoError(c, err)
		defer response.Body.Close()
		parser := expfmt.NewTextParser(model.UTF8Validation)
		families, err := parser.TextToMetricFamilies(response.Body)
		require.NoError(c, err)
		found := sets.New[string]()
		for _, series := range families[metric].GetMetric() {
			labels := map[string]string{}
			for _, label := range series.GetLabel() {
				labels[label.GetName()] = label.GetValue()
			}
			if labels["job"] == job {
				found.Insert(labels["instance"])
			}
		}
		assert.ElementsMatch(c, instances, sets.List(found))
	}, 2*time.Minute, 250*time.Millisecond)
}
