package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cmt/snapshot/bundle/internal/archive"
)

// This file tells by a path what sort of file lies there.

// IsDataName reports whether a file is named as JSON or YAML.
func IsDataName(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, extension(name))
}

// IsArchiveName reports whether a file is named as a tar or a zip.
func IsArchiveName(name string) bool {
	return slices.Contains([]string{".tar", ".tgz", ".txz", ".zip"}, extension(name))
}

func extension(name string) string { return strings.ToLower(path.Ext(archive.Unpacked(name))) }

// settingsExtensions are those of configuration, keys and programs.
var settingsExtensions = []string{
	".cfg", ".conf", ".config", ".crt", ".env", ".hcl", ".ini", ".key", ".kubeconfig", ".pem", ".properties", ".py",
	".service", ".sh", ".socket", ".tf", ".tfstate", ".token", ".toml", ".tpl", ".xml",
}

// MayBeLog rules out the files whose names say that they are something else.
func MayBeLog(name string) bool {
	return !IsDataName(name) && !IsArchiveName(name) && !slices.Contains(settingsExtensions, extension(name))
}

var (
	logName = regexp.MustCompile(`(^|[-_.])logs?(\.txt|[-.]\d[-_.\d]*)?$|\.log\.\w+$|_logs_|` +
		`^(dmesg|journal|journalctl|kern|messages|syslog)($|[-_.])`)
	logFolders = []string{"containerlogs", "journald", "podlogs", "systemlogs"}
	// reportPath matches test results, firing alerts, counts of requests and a collector's own analysis.
	reportPath = regexp.MustCompile(`(^|/)(junit[^/]*\.xml|sonobuoy_results\.yaml|[^/]*-results|analysis\.json|` +
		`(\w+_)?alerts\.json|prometheus/rules\.json|etcd_info/(alarm_list|endpoint_\w+)\.json|` +
		`api_request_counts\.json|analyze/[^/]+/[^/.]+|(backup|restore)_describe_[^/]+\.txt)$`)
)

// IsLogName reports whether a file is named as a log, or lies in a folder of nothing else.
func IsLogName(name string) bool {
	folder, base := path.Split(strings.ToLower(archive.Unpacked(name)))
	return MayBeLog(name) && (logName.MatchString(base) || slices.Contains(logFolders, path.Base(folder)))
}

// IsReportName reports whether a file is no log, and worth searching like one.
func IsReportName(name string) bool { return reportPath.MatchString(archive.Unpacked(name)) }

// InSettingsFolder reports whether a file lies among configuration or the raw
// values of ConfigMaps and Secrets, where its name proves nothing.
func InSettingsFolder(name string) bool {
	folders := []string{"args", "configmap", "configmaps", "etc", "pki", "proc", "secret", "secrets", "sys"}
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return slices.Contains(folders, folder)
	})
}

// InManifestFolder reports whether a file lies where installers and kubelets keep manifests.
func InManifestFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return strings.HasSuffix(folder, "manifests") || strings.HasPrefix(folder, "static-pod") || folder == "etc"
	})
}
