package builtin

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/planewright/planewright/internal/addon/certs"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/controlplane/rbac"
	"github.com/planewright/planewright/internal/manifest"
)

const (
	capaNamespace   = "capa-system"
	capaManager     = "capa-controller-manager"
	capaCredentials = "capa-manager-bootstrap-credentials"
	providerLabel   = "cluster.x-k8s.io/provider"
	capaProvider    = "infrastructure-aws"
)

// capa is Cluster API's AWS provider, v1.5.5.
type capa struct {
	image, logLevel, role, nodeLabel, credentials, machinePool recipe.Variable
	// gates holds the variable of each feature gate in gateNames.
	gates     []recipe.Variable
	gateNames []string
	server    certs.Serving

	provider, selector, accountLabels map[string]string
}

func clusterAPIAWS() *recipe.Recipe {
	c := &capa{
		image:       imageVariable("registry.k8s.io/cluster-api-aws/cluster-api-aws-controller:v1.5.5"),
		logLevel:    variable("CAPA_LOGLEVEL", "0", recipe.Integer, "How much it logs."),
		role:        variable("AWS_CONTROLLER_IAM_ROLE", "", checkARN, "The ARN of an IAM role for it to assume."),
		nodeLabel:   variable("K8S_CP_LABEL", "node-role.kubernetes.io/control-plane", recipe.LabelKey, "The label of the nodes that it prefers."),
		credentials: secretVariable("AWS_B64ENCODED_CREDENTIALS", recipe.Base64, "An AWS shared credentials file, in base64. It may be empty with an IAM role."),
		server:      certs.Serving{Namespace: capaNamespace, Name: "capa-serving-cert", Secret: "capa-webhook-service-cert", Services: []string{"capa-webhook-service"}},

		provider:      map[string]string{providerLabel: capaProvider},
		selector:      map[string]string{providerLabel: capaProvider, "control-plane": capaManager},
		accountLabels: map[string]string{providerLabel: capaProvider, "control-plane": "controller-manager"},
	}
	c.credentials.Required = true
	c.gate("EKS", "CAPA_EKS", "true")
	c.gate("EKSEnableIAM", "CAPA_EKS_IAM", "false")
	c.gate("EKSAllowAddRoles", "CAPA_EKS_ADD_ROLES", "false")
	c.gate("EKSFargate", "EXP_EKS_FARGATE", "false")
	c.machinePool = c.gate("MachinePool", "EXP_MACHINE_POOL", "false")
	c.gate("EventBridgeInstanceState", "EVENT_BRIDGE_INSTANCE_STATE", "false")
	c.gate("AutoControllerIdentityCreator", "AUTO_CONTROLLER_IDENTITY_CREATOR", "true")
	c.gate("BootstrapFormatIgnition", "EXP_BOOTSTRAP_FORMAT_IGNITION", "false")
	c.gate("ExternalResourceGC", "EXP_EXTERNAL_RESOURCE_GC", "false")

	fixed := slices.Concat(c.server.Objects("capa-selfsigned-issuer"), capaAccess(), capaWebhooks(c.server), objects(
		&corev1.Namespace{ObjectMeta: manifest.Meta("", capaNamespace)},
		service(manifest.Meta(capaNamespace, c.server.Services[0]), c.provider, corev1.ServicePort{Port: 443, TargetPort: intstr.FromString("webhook-server")}),
	))
	for _, object := range fixed {
		object.SetLabels(c.provider)
	}
	for _, kind := range capaKinds() {
		fixed = append(fixed, kind.crd())
	}
	return &recipe.Recipe{
		Name:        "cluster-api-provider-aws",
		Description: "Cluster API's infrastructure provider for AWS.",
		Namespace:   capaNamespace,
		Variables:   append([]recipe.Variable{c.image, c.logLevel, c.role, c.nodeLabel, c.credentials}, c.gates...),
		Requires:    []string{"clusters." + capiGroup, "machines." + capiGroup},
		Fixed:       fixed,
		Build:       c.build,
	}
}

func (c *capa) gate(gate, name, fallback string) recipe.Variable {
	v := variable(name, fallback, recipe.Boolean, "The feature gate "+gate+".")
	c.gates, c.gateNames = append(c.gates, v), append(c.gateNames, gate)
	return v
}

func checkARN(value string) error {
	const longest = 2048
	if !strings.HasPrefix(value, "arn:") || len(value) > longest || strings.ContainsAny(value, " \t\r\n") {
		return errors.New("must be an ARN, such as arn:aws:iam::123456789012:role/capa")
	}
	return nil
}

func (c *capa) build(values recipe.Values) (out recipe.Output) {
	account := rbac.ServiceAccount(capaNamespace, capaManager)
	account.Labels = c.accountLabels
	role := values.Of(c.role)
	if role != "" {
		account.Annotations = map[string]string{"eks.amazonaws.com/role-arn": role}
	}
	secret := &corev1.Secret{ObjectMeta: labeled(capaNamespace, capaCredentials, c.provider), Type: corev1.SecretTypeOpaque}
	if given := values.Given[c.credentials.Name]; given.SecretRef != nil {
		out.FillSecret(secret, "credentials", given.SecretRef, true)
	} else {
		file, _ := base64.StdEncoding.DecodeString(given.Value) // it has passed its check
		secret.Data = map[string][]byte{"credentials": file}
	}
	if strings.EqualFold(values.Of(c.machinePool), "true") {
		out.Requires = []string{"machinepools." + capiGroup}
	}
	annotations := map[string]string{"iam.amazonaws.com/role": role}
	out.Objects = objects(account, secret, operator(labeled(capaNamespace, capaManager, c.selector), c.selector, annotations, c.pod(values)))
	return out
}

func (c *capa) pod(values recipe.Values) corev1.PodSpec {
	const master = "node-role.kubernetes.io/master"
	gates := make([]string, len(c.gates))
	for i, gate := range c.gates {
		gates[i] = c.gateNames[i] + "=" + strings.ToLower(values.Of(gate))
	}
	prefer := func(label string) corev1.PreferredSchedulingTerm {
		return corev1.PreferredSchedulingTerm{Weight: 10, Preference: corev1.NodeSelectorTerm{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: label, Operator: corev1.NodeSelectorOpExists}},
		}}
	}
	return corev1.PodSpec{
		ServiceAccountName:            capaManager,
		SecurityContext:               &corev1.PodSecurityContext{FSGroup: new(int64(1000))},
		TerminationGracePeriodSeconds: new(int64(10)),
		Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{prefer(values.Of(c.nodeLabel)), prefer(master)},
		}},
		Tolerations: []corev1.Toleration{
			{Key: master, Effect: corev1.TaintEffectNoSchedule},
			{Key: c.nodeLabel.Default, Effect: corev1.TaintEffectNoSchedule},
		},
		Volumes: []corev1.Volume{secretVolume(certificateVolume, c.server.Secret), secretVolume("credentials", capaCredentials)},
		Containers: []corev1.Container{{
			Name:  "manager",
			Image: values.Of(c.image),
			Args: []string{
				"--leader-elect", "--feature-gates=" + strings.Join(gates, ","),
				"--v=" + values.Of(c.logLevel), "--metrics-bind-addr=127.0.0.1:8080",
			},
			Env:            []corev1.EnvVar{{Name: "AWS_SHARED_CREDENTIALS_FILE", Value: "/home/.aws/credentials"}},
			Ports:          []corev1.ContainerPort{port("webhook-server", 9443), port("healthz", 9440)},
			LivenessProbe:  probe("/healthz", intstr.FromString("healthz"), 0, 0),
			ReadinessProbe: probe("/readyz", intstr.FromString("healthz"), 0, 0),
			VolumeMounts:   []corev1.VolumeMount{certificateMount(), {Name: "credentials", MountPath: "/home/.aws"}},
		}},
	}
}
