package kubernetes

import "github.com/planewright/planewright/internal/controlplane"

const schedulerUser = "system:kube-scheduler"

func scheduler(p *controlplane.Plane) {
	controller{
		name:     "kube-scheduler",
		user:     schedulerUser,
		health:   controlplane.Health{Port: 10259, Live: "/livez", Ready: "/readyz"},
		requests: controlplane.Requests("10m", "64Mi"),
	}.run(p)
}
