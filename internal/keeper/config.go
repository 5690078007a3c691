package keeper

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/guest"
	"github.com/planewright/planewright/internal/layout"
	"github.com/planewright/planewright/internal/pki/keystore"
)

var (
	configName = keystore.Name{Kind: keystore.ConfigMap, Name: layout.KeeperConfigName}
	fixedName  = keystore.Name{Kind: keystore.ConfigMap, Name: layout.FixedSettingsName}
	statusName = keystore.Name{Kind: keystore.ConfigMap, Name: layout.KeeperStatusName}
)

// settings is the keeper's configuration as one pass read it.
type settings struct {
	layout.KeeperConfig
	digest string
	// rejected says why the configuration is not this cluster's. It must then not be acted on.
	rejected error
}

// describe says in a report which configuration it is about.
func (s *settings) describe(found *report) { found.cluster, found.configDigest = s.ID, s.digest }

func (in *inputs) settings(ctx context.Context) (*settings, error) {
	text, err := in.required(ctx, guest.Source{ConfigMap: layout.KeeperConfigName, Key: layout.KeeperConfigKey})
	if err != nil {
		return nil, err
	}
	read := &settings{digest: guest.Digest(text)}
	// A newer format may not decode at all, and its number then says more than the error.
	err = yaml.Unmarshal(text, &read.KeeperConfig)
	switch {
	case read.Format != layout.KeeperConfigFormat && (err == nil || read.Format != 0):
		return nil, formatError(configName, read.Format, layout.KeeperConfigFormat)
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", configName, err)
	case time.Duration(read.CertificateLifetime) <= 0:
		return nil, fmt.Errorf("%s has no certificateLifetime", configName)
	}

	fixed, err := in.find[corev1.ConfigMap](ctx, layout.FixedSettingsName)
	switch {
	case err != nil:
		return nil, err
	case fixed == nil:
		read.rejected = fmt.Errorf("%s is missing", fixedName)
	case fixed.Data[layout.FixedFormat] != layout.FixedFormatVersion:
		return nil, formatError(fixedName, fixed.Data[layout.FixedFormat], layout.FixedFormatVersion)
	default:
		if changed := read.Fixed.Changed(fixed.Data); len(changed) > 0 {
			read.rejected = fmt.Errorf("the applied set changes %s, fixed when the cluster was created; apply a set that matches %s",
				strings.Join(changed, ", "), fixedName)
		}
		read.Fixed = fixed.Data
	}
	return read, nil
}

func formatError(name keystore.Name, found, known any) error {
	return fmt.Errorf("%s has format %v, and this Planewright reads only %v", name, found, known)
}
