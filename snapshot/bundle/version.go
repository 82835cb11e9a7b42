package bundle

import (
	"strconv"

	"github.com/tidwall/gjson"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"
)

// setVersion takes the server's version from what /version returned.
func (r *reading) setVersion(info gjson.Result) {
	if info.Get("gitVersion").Str != "" {
		r.manifest.Cluster.Version = decodeAs[version.Info](info)
		r.manifest.Cluster.VersionInferred = false
	}
}

// assumeVersion takes the server's version from its name, unless it is known.
func (r *reading) assumeVersion(gitVersion string) {
	if v, err := utilversion.ParseGeneric(gitVersion); err == nil && r.manifest.Cluster.Version == nil {
		r.manifest.Cluster.Version = &version.Info{
			GitVersion: gitVersion, Major: strconv.Itoa(int(v.Major())), Minor: strconv.Itoa(int(v.Minor())),
		}
	}
}

// versionFromNodes goes by the newest kubelet, which may not be newer than the
// API server and is mostly the same.
func versionFromNodes(r *reading) {
	if r.facts.kubelet != nil && r.manifest.Cluster.Version == nil {
		r.assumeVersion("v" + r.facts.kubelet.String())
		r.manifest.Cluster.VersionInferred = true
	}
}
