package openshift

import (
	"path"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki"
)

// A leader keeps its lease through an API server's whole restart.
const leaseDuration, renewDeadline, retryPeriod = "137s", "107s", "26s"

const (
	controllerConfigDir = "/etc/kubernetes/cmconfig"
	serviceCAFile       = "service-ca.crt"
)

// runController adds a component with an elected leader.
func (p *plane) runController(main controlplane.Container, volumes ...controlplane.Volume) {
	p.run(controlplane.Component{
		Name: main.Name, MaxReplicas: standby, MinReadySeconds: 30, GraceSeconds: 90,
		Containers: []controlplane.Container{main}, Volumes: volumes,
	})
}

func controllerManager(p *plane) {
	const name, logDir = layout.ControllerManager, "/var/log/kube-controller-manager"
	main := program(name, p.image("hyperkube"), controlplane.Requests("100m", "400Mi"), "hyperkube", name)
	main.WorkingDir = logDir
	main.Fixed = []string{layout.FixedServiceCIDRs}
	main.Health = controlplane.Health{Port: 10257, Live: "healthz", Ready: "healthz"}
	main.Flags = slices.Concat(controllerManagerFlags(p), p.NodeMaskFlags(), tlsFlags, p.featureGateFlags())

	authorities := bundles(name, trust{"root-ca.crt": clusterCA, serviceCAFile: clusterCA})
	// control-plane-operator adds the guest's router and service authorities.
	authorities.Seeded = []string{serviceCAFile}
	p.runController(main,
		configVolume(name, "cmconfig", controllerConfigDir, p.Text(controllerManagerConfig())),
		controlplane.Volume{Name: "config", MountPath: path.Clean(trustDir), Keys: authorities},
		controlplane.Volume{Name: "secret", MountPath: path.Clean(secretDir), Keys: &pki.Need{
			Name:        name,
			Kubeconfigs: controlplane.Kubeconfig(p.internalURL(), "system:"+name),
			Trust:       trust{"cluster-signer.crt": clusterCA},
			SigningKeys: map[string]pki.Authority{"cluster-signer.key": pki.ClusterCA},
			Roots:       map[string]pki.Root{"service-account.key": pki.TokenSigningKey},
		}},
		controlplane.Scratch("certdir", runDir),
		controlplane.Scratch("logs", logDir))
}

func controllerManagerFlags(p *plane) []controlplane.Flag {
	return []controlplane.Flag{
		wired("openshift-config", controllerConfigDir+"/"+configFile),
		wired("kubeconfig", secretDir+kubeconfigFile),
		wired("authentication-kubeconfig", secretDir+kubeconfigFile),
		wired("authorization-kubeconfig", secretDir+kubeconfigFile),
		wired("secure-port", "10257"),
		wired("cert-dir", runDir),
		wired("root-ca-file", trustDir+"root-ca.crt"),
		wired("cluster-signing-cert-file", secretDir+"cluster-signer.crt"),
		wired("cluster-signing-key-file", secretDir+"cluster-signer.key"),
		tunable("cluster-signing-duration", "17520h"),
		wired("service-account-private-key-file", secretDir+"service-account.key"),
		wired("use-service-account-credentials", "true"),
		wired("service-cluster-ip-range", controlplane.FromFixed(layout.FixedServiceCIDRs)),
		wired("cluster-cidr", strings.Join(p.Spec.Network.PodCIDRs, ",")),
		tunable("allocate-node-cidrs", "true"),
		tunable("configure-cloud-routes", "false"),
		extendable("controllers", "*"),
		extendable("controllers", "-ttl"),
		extendable("controllers", "-bootstrapsigner"),
		extendable("controllers", "-tokencleaner"),
		tunable("enable-dynamic-provisioning", "true"),
		tunable("flex-volume-plugin-dir", "/etc/kubernetes/kubelet-plugins/volume/exec"),
		tunable("kube-api-burst", "300"),
		tunable("kube-api-qps", "150"),
		wired("leader-elect", "true"),
		wired("leader-elect-resource-lock", "leases"),
		tunable("leader-elect-lease-duration", leaseDuration),
		tunable("leader-elect-renew-deadline", renewDeadline),
		tunable("leader-elect-retry-period", retryPeriod),
		tunable("profiling", "false"),
	}
}

var controllerManagerConfig = encodedOnce(func() settings {
	return settings{
		"apiVersion": "kubecontrolplane.config.openshift.io/v1", "kind": "KubeControllerManagerConfig",
		"serviceServingCert": settings{"certFile": trustDir + serviceCAFile},
	}
})
