package openshift

import "github.com/planewright/planewright/internal/controlplane"

func routeControllerManager(p *plane) {
	const name, configDir = "route-controller-manager", "/etc/kubernetes/rcmconfig"
	main := openShiftController(p, name, configDir)
	electIn(&main, "openshift-route-controller-manager")
	main.Env = append(main.Env, controlplane.FieldVariable("POD_NAME", "metadata.name"))
	main.Health = controlplane.Health{Port: securePort, Live: "healthz", Ready: "healthz"}
	config := configVolume(name, "rcmconfig", configDir, p.controllerConfig+p.Text(routeLease()))
	p.runController(main, append(controllerKeys(p, name), config)...)
}

var routeLease = encodedOnce(func() settings {
	return settings{"leaderElection": settings{"name": "openshift-route-controllers"}}
})
