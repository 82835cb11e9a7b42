package snapshot

// The layout of cmt's own tarball. Under one wrapper folder it holds, in this
// order, the manifest, one List per resource, and each [File] under its name.
const (
	TarballManifestFile = "manifest.json"
	TarballResourceDir  = "resources/" // then "<plural>[.<group>].json"
	TarballFormat       = "cmt-tarball"
	// TarballVersion is the newest version of the layout that cmt knows.
	TarballVersion = 1
)

// TarballManifest is the content of [TarballManifestFile].
type TarballManifest struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"formatVersion"`
	Manifest
}
