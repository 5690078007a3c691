package openshift

import (
	"path"
	"strings"

	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/manifest"
	"github.com/planewright/planewright/internal/pki"
)

const (
	openShiftAPIServerName = "openshift-apiserver"
	runDir                 = "/var/run/kubernetes"
	openShiftConfigVersion = "openshiftcontrolplane.config.openshift.io/v1"
)

// editedByOperator marks a configuration into which control-plane-operator merges the guest's own.
var editedByOperator = map[string]string{manifest.AllowDrift: "true"}

func openShiftAPIServer(p *plane) {
	const name = openShiftAPIServerName
	main := program(name, p.image(name), controlplane.Requests("100m", "500Mi"))
	main.Args = []string{"start"}
	main.WorkingDir = runDir
	main.SameFixed = true
	main.Health = controlplane.Health{Port: securePort, Live: "livez", Ready: "readyz"}
	main.Flags = []controlplane.Flag{
		wired("config", apiServerConfigDir+configFile),
		wired("authorization-kubeconfig", secretDir+kubeconfigFile),
		wired("authentication-kubeconfig", secretDir+kubeconfigFile),
		wired("requestheader-client-ca-file", trustDir+aggregatorCAFile),
		wired("requestheader-allowed-names", strings.Join(aggregatorNames, ",")),
		wired("requestheader-username-headers", "X-Remote-User"),
		wired("requestheader-group-headers", "X-Remote-Group"),
		wired("requestheader-extra-headers-prefix", "X-Remote-Extra-"),
		wired("client-ca-file", trustDir+clientCAFile),
	}
	keys := controlplane.Volume{Name: "secret", MountPath: path.Clean(secretDir), Keys: p.serverKeys(name, pki.ServiceCA, p.aggregatedHosts(name)...)}
	authorities := controlplane.Volume{
		Name: "config", MountPath: path.Clean(trustDir), Keys: bundles(name, trust{clientCAFile: clusterCA, aggregatorCAFile: frontProxyCA}),
	}
	c := controlplane.Component{
		Name: name, GraceSeconds: 90,
		Containers: []controlplane.Container{main},
		Volumes:    []controlplane.Volume{keys, authorities, controlplane.Scratch("logs", runDir)},
	}
	etcd := p.connectToEtcd(&c, keys, authorities)
	config := configVolume(name, "apiserver-config", path.Clean(apiServerConfigDir), openShiftAPIServerConfig(p, etcd))
	config.Annotations = editedByOperator
	c.Volumes = append(c.Volumes, config)
	p.runAggregated(c, p.OpenShiftAPIServer)
}

func openShiftAPIServerConfig(p *plane, etcd etcdFiles) string {
	storage := settings{"urls": p.etcdServers(), "ca": etcd.ca, "certFile": etcd.cert, "keyFile": etcd.key}
	if p.sharesEtcd() {
		storage["storagePrefix"] = p.etcdPrefix("openshift.io")
	}
	return p.Text(openShiftAPIServerConstants()) +
		p.YAML(settings{"routingConfig": settings{"subdomain": p.Ingress.Domain}, "storageConfig": storage})
}

var openShiftAPIServerConstants = encodedOnce(func() settings {
	return settings{
		"apiVersion": openShiftConfigVersion, "kind": "OpenShiftAPIServerConfig",
		"aggregatorConfig": settings{
			"allowedNames": aggregatorNames, "clientCA": trustDir + aggregatorCAFile,
			"usernameHeaders": []string{"X-Remote-User"}, "groupHeaders": []string{"X-Remote-Group"},
			"extraHeaderPrefixes": []string{"X-Remote-Extra-"},
		},
		"apiServerArguments": arguments{"shutdown-delay-duration": {"15s"}, "shutdown-send-retry-after": {"true"}},
		"auditConfig": settings{
			"enabled": true, "auditFilePath": runDir + "/audit.log", "logFormat": "json",
			"maximumFileSizeMegabytes": 100, "maximumRetainedFiles": 10, "policyConfiguration": auditPolicy(),
		},
		"imagePolicyConfig": settings{"internalRegistryHostname": internalRegistry},
		"kubeClientConfig":  settings{"kubeConfig": secretDir + kubeconfigFile},
		"projectConfig":     settings{"projectRequestMessage": ""},
		"servingInfo":       servingOwnKeys(cipherSuites),
	}
})
