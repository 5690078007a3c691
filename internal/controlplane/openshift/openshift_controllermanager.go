package openshift

import (
	"path"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/pki"
)

const openShiftControllerManagerName = "openshift-controller-manager"

func openShiftControllerManager(p *plane) {
	const name = openShiftControllerManagerName
	main := openShiftController(p, name, controllerConfigDir)
	main.Health = controlplane.Health{Port: securePort, Live: "healthz", Ready: "healthz"}
	p.runController(main, openShiftControllerManagerVolumes(p)...)
}

// openShiftControllerManagerVolumes serve cluster-policy-controller too.
func openShiftControllerManagerVolumes(p *plane) []controlplane.Volume {
	config := p.controllerConfig + p.Text(controllerFeatures())
	volume := configVolume(openShiftControllerManagerName, "cmconfig", controllerConfigDir, config)
	volume.Annotations = editedByOperator
	return append(controllerKeys(p, openShiftControllerManagerName), volume)
}

// openShiftController is one of the controllers that share a form of configuration.
func openShiftController(p *plane, name, configDir string) controlplane.Container {
	c := program(name, p.image(name), controlplane.Requests("25m", "100Mi"), name)
	c.Args = []string{"start"}
	c.Flags = []controlplane.Flag{wired("config", configDir+"/"+configFile)}
	return c
}

// electIn has a controller hold its lease in a namespace of the guest, since it has no pod there.
func electIn(c *controlplane.Container, namespace string) {
	c.Flags = append(c.Flags, wired("kubeconfig", secretDir+kubeconfigFile), wired("namespace", namespace))
	c.Env = append(c.Env, variable("POD_NAMESPACE", namespace))
}

func controllerKeys(p *plane, name string) []controlplane.Volume {
	return []controlplane.Volume{
		{Name: "secret", MountPath: path.Clean(secretDir), Keys: p.serverKeys(name, pki.ClusterCA, localhost...)},
		{Name: "config", MountPath: path.Clean(trustDir), Keys: bundles(name, trust{clientCAFile: clusterCA})},
	}
}

func controllerConfig(p *plane) string {
	image := func(tag string) settings { return settings{"format": p.Spec.Images.Mirrored(p.image(tag))} }
	return p.Text(controllerConstants()) + p.YAML(settings{
		"build":    settings{"buildDefaults": settings{"resources": settings{}}, "imageTemplateFormat": image("docker-builder")},
		"deployer": settings{"imageTemplateFormat": image("deployer")},
	})
}

var controllerConstants = encodedOnce(func() settings {
	return settings{
		"apiVersion": openShiftConfigVersion, "kind": "OpenShiftControllerManagerConfig",
		"dockerPullSecret": settings{"internalRegistryHostname": internalRegistry},
		"ingress":          settings{"ingressIPNetworkCIDR": ""},
		"kubeClientConfig": settings{"kubeConfig": secretDir + kubeconfigFile},
		"servingInfo":      servingOwnKeys(controllerSuites),
	}
})

var controllerFeatures = encodedOnce(func() settings {
	return settings{"featureGates": []string{"OpenShiftPodSecurityAdmission=false"}}
})
