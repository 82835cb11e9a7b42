package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// WriteKubeconfig writes a private file that leads to e, and that appears whole
// or not at all. It replaces only an empty file or one of its own kind.
func (e *Endpoint) WriteKubeconfig(path string) error {
	if err := checkReplaceable(path); err != nil {
		return err
	}
	data, err := clientcmd.Write(e.kubeconfig())
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".cmt-kubeconfig-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// RemoveKubeconfig removes the file at path, if it still leads to e alone.
func (e *Endpoint) RemoveKubeconfig(path string) {
	if tokenIn(path) == e.token {
		_ = os.Remove(path) // Its token dies with e.
	}
}

// Context returns the name of the kubeconfig's one context. It shows in prompts,
// and k9s makes a folder of it.
func (e *Endpoint) Context() string {
	cluster := e.api.reader.Manifest().Cluster
	return "snapshot-" + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, cmp.Or(cluster.Context, cluster.Name, "cmt"))
}

func (e *Endpoint) kubeconfig() clientcmdapi.Config {
	name, cluster := e.Context(), e.api.reader.Manifest().Cluster
	return clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: e.URL, CertificateAuthorityData: e.ca}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{userName: {Token: e.token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: userName, Namespace: cmp.Or(cluster.Namespace, "default")}},
		CurrentContext: name,
	}
}

func checkReplaceable(path string) error {
	absolute, _ := filepath.Abs(path)
	switch info, err := os.Lstat(path); {
	case absolute == clientcmd.RecommendedHomeFile:
		return fmt.Errorf("%s is your own kubeconfig; name another file", path)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > 0 && tokenIn(path) == "":
		return fmt.Errorf("%s exists, and is not a kubeconfig that cmt wrote; name another file", path)
	}
	return nil
}

// tokenIn returns the token of a kubeconfig that holds nothing but an Endpoint, or else "".
func tokenIn(path string) string {
	const maxSize = 64 << 10
	if info, err := os.Stat(path); err != nil || info.Size() > maxSize {
		return ""
	}
	config, err := clientcmd.LoadFromFile(path)
	if err != nil || len(config.Clusters) != 1 || len(config.AuthInfos) != 1 || config.AuthInfos[userName] == nil {
		return ""
	}
	return config.AuthInfos[userName].Token
}
