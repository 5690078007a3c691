package builtin

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/api"
	"github.com/planewright/planewright/internal/addon/recipe"
	"github.com/planewright/planewright/internal/controlplane"
	"github.com/planewright/planewright/internal/controlplane/rbac"
)

func cloudCredential() *recipe.Recipe {
	const (
		name      = "cloud-credential-operator"
		namespace = "openshift-cloud-credential-operator"
		group     = "cloudcredential.openshift.io"
		config    = "config.openshift.io"
	)
	var (
		image     = imageVariable("quay.io/openshift/origin-cloud-credential-operator:4.2")
		release   = variable("RELEASE_VERSION", "0.0.1-snapshot", nil, "The version that it reports in its ClusterOperator.")
		logLevel  = variable("LOG_LEVEL", "debug", recipe.OneOf("debug", "info", "warn", "error"), "How much it logs.")
		keyID     = secretVariable("AWS_ACCESS_KEY_ID", nil, "With AWS_SECRET_ACCESS_KEY, makes its root credentials, the Secret kube-system/aws-creds.")
		secretKey = secretVariable("AWS_SECRET_ACCESS_KEY", nil, "The other half of its root credentials.")

		labels    = map[string]string{"control-plane": "controller-manager", "controller-tools.k8s.io": "1.0"}
		resources = controlplane.Requests("10m", "150Mi")
		briefly   = func(taint string) corev1.Toleration {
			return corev1.Toleration{Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(120))}
		}
		tolerations = []corev1.Toleration{
			{Key: "node-role.kubernetes.io/master", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
			briefly(corev1.TaintNodeUnreachable), briefly(corev1.TaintNodeNotReady),
		}
	)
	return &recipe.Recipe{
		Name:        name,
		Description: "Turns CredentialsRequests into Secrets with cloud credentials.",
		Namespace:   namespace,
		InOpenShift: true,
		Variables:   []recipe.Variable{image, release, logLevel, keyID, secretKey},
		Requires:    []string{"clusteroperators." + config, "clusterversions." + config, "dnses." + config, "infrastructures." + config},
		Presumes:    []api.Prerequisite{{Kind: "Infrastructure", Name: "cluster", Reason: "the operator exits without it"}},
		Fixed: objects(
			&corev1.Namespace{
				Name:        namespace,
				Labels:      map[string]string{"controller-tools.k8s.io": "1.0", "openshift.io/run-level": "1"},
				Annotations: map[string]string{"openshift.io/node-selector": ""},
			},
			resource{group: group, version: "v1", kind: "CredentialsRequest", hasStatus: true}.crd(),
			rbac.ServiceAccount(namespace, name),
			rbac.ClusterRole(name+"-role",
				rbac.Allow(group, "credentialsrequests credentialsrequests/status credentialsrequests/finalizers", manage),
				rbac.Allow("", "secrets configmaps events", manage),
				rbac.Allow("", "namespaces", read),
				rbac.Allow(config, "clusterversions infrastructures dnses", read),
				rbac.Allow(config, "clusteroperators clusteroperators/status", read+" create update")),
			rbac.ClusterRoleBinding(name+"-rolebinding", name+"-role", rbac.Account(namespace, name)),
			service(labeled(namespace, "controller-manager-service", labels), labels, controlplane.Port("", 443, 443)),
		),
		Build: func(values recipe.Values) (out recipe.Output) {
			deployment := operator(labeled(namespace, name, labels), labels, nil, corev1.PodSpec{
				ServiceAccountName:            name,
				PriorityClassName:             "system-cluster-critical",
				TerminationGracePeriodSeconds: new(int64(10)),
				Tolerations:                   tolerations,
				Containers: []corev1.Container{{
					Name:                     "manager",
					Image:                    values.Of(image),
					ImagePullPolicy:          corev1.PullIfNotPresent,
					Command:                  []string{"/root/manager", "--log-level", values.Of(logLevel)},
					Env:                      []corev1.EnvVar{{Name: release.Name, Value: controlplane.Literal(values.Of(release))}},
					Ports:                    []corev1.ContainerPort{port("webhook-server", 9876)},
					Resources:                resources,
					TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
				}},
			})
			deployment.Spec.RevisionHistoryLimit = new(int32(4))
			out.Objects = objects(deployment)

			switch id, key := values.Given[keyID.Name], values.Given[secretKey.Name]; {
			case id.IsZero() && key.IsZero():
			case id.IsZero():
				out.Refuse(keyID.Name, "is required together with %s", secretKey.Name)
			case key.IsZero():
				out.Refuse(secretKey.Name, "is required together with %s", keyID.Name)
			default:
				root := &corev1.Secret{ObjectMeta: labeled(metav1.NamespaceSystem, "aws-creds", nil), Data: map[string][]byte{}}
				putSecret(&out, root, "aws_access_key_id", id)
				putSecret(&out, root, "aws_secret_access_key", key)
				out.Objects = append(out.Objects, root)
			}
			return out
		},
	}
}
