package openshift

import (
	"path"
	"slices"

	"github.com/planewright/planewright/internal/controlplane"
)

func scheduler(p *plane) {
	const name = "kube-scheduler"
	main := program(name, p.image("hyperkube"), controlplane.Requests("25m", "150Mi"), "hyperkube", name)
	main.WorkingDir = runDir
	main.Health = controlplane.Health{Port: 10259, Live: "healthz", Ready: "healthz"}
	main.Reserved = []string{"leader-elect", "secure-port"}
	main.Flags = slices.Concat([]controlplane.Flag{
		wired("config", trustDir+configFile),
		wired("cert-dir", runDir),
		wired("authentication-kubeconfig", secretDir+kubeconfigFile),
		wired("authorization-kubeconfig", secretDir+kubeconfigFile),
		tunable("profiling", "false"),
		tunable("v", "2"),
	}, tlsFlags, p.featureGateFlags())
	p.runController(main,
		p.adminVolume("secret", path.Clean(secretDir)),
		configVolume(name, "config", path.Clean(trustDir), p.Text(schedulerConfig())),
		controlplane.Scratch("cert", runDir+"/"))
}

var schedulerConfig = encodedOnce(func() settings {
	return settings{
		"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
		"clientConnection": settings{"kubeconfig": secretDir + kubeconfigFile},
		"leaderElection":   settings{"leaderElect": true, "leaseDuration": leaseDuration, "renewDeadline": renewDeadline, "retryPeriod": retryPeriod},
	}
})
