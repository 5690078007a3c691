package conformance

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"
)

// fields holds each scalar of a document as JSON, by its path.
type fields map[string]string

// itemKeys names the members that identify an item in lists whose order has no meaning.
var itemKeys = map[string][]string{
	"containers": {"name"}, "initContainers": {"name"}, "volumes": {"name"}, "env": {"name"},
	"volumeMounts": {"mountPath"}, "ports": {"containerPort", "port"}, "tolerations": {"key", "operator"},
	"imagePullSecrets": {"name"}, "subjects": {"name"}, "items": {"path"},
	"requiredDuringSchedulingIgnoredDuringExecution": {"topologyKey"}, "topologySpreadConstraints": {"topologyKey"},
}

// implied lists, by member name, the values that mean the same as leaving the member out.
var implied = map[string]string{
	"resources": "{}", "status": "{}", "strategy": "{}", "metadata": "{}", "data": "{}", "annotations": "{}",
	"protocol": `"TCP"`, "restartPolicy": `"Always"`, "progressDeadlineSeconds": "600", "revisionHistoryLimit": "10",
	"terminationMessagePath": `"/dev/termination-log"`, "terminationMessagePolicy": `"File"`,
	"periodSeconds": "10", "timeoutSeconds": "1", "failureThreshold": "3", "successThreshold": "1",
}

func fieldsOf(document Document) fields {
	found := fields{}
	for name, value := range document {
		files, isMap := value.(map[string]any)
		if kind := document["kind"]; name != "data" || !isMap || kind != "ConfigMap" && kind != "Secret" {
			found.add(name, name, value)
			continue
		}
		for file, content := range files {
			found.add("data["+file+"]", "", parseFile(file, fmt.Sprint(content), document["kind"] == "Secret"))
		}
	}
	return found
}

// parseFile returns a configuration file's structure, and any other file's text.
func parseFile(name, content string, encoded bool) any {
	if decoded, err := base64.StdEncoding.DecodeString(content); encoded && err == nil {
		content = string(decoded)
	}
	var structure map[string]any
	if path.Ext(name) != ".html" && yaml.Unmarshal([]byte(content), &structure) == nil && len(structure) > 0 {
		return structure
	}
	return content
}

func (f fields) add(at, member string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		before := len(f)
		for name, child := range value {
			f.add(at+"."+name, name, child)
		}
		// An empty mapping can be a choice, as in emptyDir: {}.
		if len(f) == before {
			f.set(at, member, struct{}{})
		}
	case []any:
		f.addList(at, member, value)
	case string:
		f.set(at, member, canonical(at, member, value))
	default:
		f.set(at, member, value)
	}
}

func (f fields) set(at, member string, value any) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	if encoded := strings.TrimSpace(text.String()); implied[member] != encoded {
		f[at] = encoded
	}
}

// canonical gives one spelling to strings that Kubernetes reads alike.
func canonical(at, member, value string) string {
	switch quantity, err := resource.ParseQuantity(value); {
	case member == "mountPath":
		return path.Clean(value)
	case strings.HasSuffix(at, ".httpGet.path"):
		return "/" + strings.TrimPrefix(value, "/")
	case err == nil && strings.Contains(at, ".resources."):
		return quantity.String()
	default:
		return value
	}
}

func (f fields) addList(at, member string, items []any) {
	if member == "args" || member == "command" {
		f.addArguments(at, items)
		return
	}
	seen := map[string]int{}
	for i, item := range items {
		key := strconv.Itoa(i)
		object, _ := item.(map[string]any)
		if n := slices.IndexFunc(itemKeys[member], func(name string) bool { return object[name] != nil }); n >= 0 {
			name := itemKeys[member][n]
			key = numbered(seen, canonical("", name, fmt.Sprint(object[name])))
		}
		f.add(at+"["+key+"]", "", item)
	}
}

// addArguments finds flags by name and other words by their order among themselves.
func (f fields) addArguments(at string, arguments []any) {
	seen, words := map[string]int{}, 0
	for _, argument := range arguments {
		text := fmt.Sprint(argument)
		if name, value, _ := strings.Cut(text, "="); strings.HasPrefix(name, "-") {
			f.set(at+"["+numbered(seen, name)+"]", "", value)
			continue
		}
		f.set(at+"["+strconv.Itoa(words)+"]", "", text)
		words++
	}
}

// numbered keeps repeats of a key apart.
func numbered(seen map[string]int, key string) string {
	if seen[key]++; seen[key] > 1 {
		return key + "#" + strconv.Itoa(seen[key])
	}
	return key
}

func sortedUnion[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
