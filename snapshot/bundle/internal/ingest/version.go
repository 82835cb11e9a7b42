package ingest

import (
	"strconv"

	"github.com/tidwall/gjson"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"
)

// SetVersion takes the server's version from what /version returned.
func (r *Reading) SetVersion(info gjson.Result) {
	if info.Get("gitVersion").Str != "" {
		r.Manifest.Cluster.Version = DecodeAs[version.Info](info)
		r.Manifest.Cluster.VersionInferred = false
	}
}

// AssumeVersion takes the server's version from its name, unless it is known.
func (r *Reading) AssumeVersion(gitVersion string) {
	if v, err := utilversion.ParseGeneric(gitVersion); err == nil && r.Manifest.Cluster.Version == nil {
		r.Manifest.Cluster.Version = &version.Info{
			GitVersion: gitVersion, Major: strconv.Itoa(int(v.Major())), Minor: strconv.Itoa(int(v.Minor())),
		}
	}
}

// VersionFromNodes goes by the newest kubelet, which may not be newer than the
// API server and is mostly the same.
func VersionFromNodes(r *Reading) {
	if r.Facts.kubelet != nil && r.Manifest.Cluster.Version == nil {
		r.AssumeVersion("v" + r.Facts.kubelet.String())
		r.Manifest.Cluster.VersionInferred = true
	}
}
