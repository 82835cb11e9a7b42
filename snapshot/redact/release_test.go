package redact

import (
	"strings"
	"testing"

	"cmt/snapshot"
	"cmt/snapshot/helm"
)

func releaseJSON(metadata string) string {
	return `{"name":"web","info":{"notes":"log in with canary-1"},"chart":{"metadata":{` + metadata +
		`,"description":"canary-2"},"values":{"a":"canary-3"}},"config":{"b":"canary-4"},"manifest":"canary-5"}`
}

func TestReleaseKeepsOnlyItsChart(t *testing.T) {
	const nginx = `"name":"nginx","version":"1.2.3+up4","appVersion":"v1.25"`
	whole := helm.Chart{Name: "nginx", Version: "1.2.3+up4", AppVersion: "v1.25"}
	noApp := helm.Chart{Name: "nginx", Version: "1.2.3"}
	withApp := func(app string) string { return `"name":"nginx","version":"1.2.3","appVersion":"` + app + `"` }
	packed := func(metadata string) string { return encodeBase64(gzipped(t, releaseJSON(metadata))) }
	secret := func(release string) string {
		return `{"kind":"Secret","type":"helm.sh/release.v1","data":{"release":"` + encodeBase64(release) + `"}}`
	}
	var byPattern Config
	byPattern.Remove.Patterns = []string{"acme-[0-9]+"}
	for name, c := range map[string]struct {
		object string
		config Config
		want   helm.Chart
	}{
		"Secret":         {object: secret(packed(nginx)), want: whole},
		"not compressed": {object: secret(encodeBase64(releaseJSON(nginx))), want: whole},
		"ConfigMap": {want: whole, object: `{"kind":"ConfigMap","metadata":{"labels":{"owner":"helm"}},` +
			`"data":{"release":"` + packed(nginx) + `"}}`},
		"stringData": {want: whole, object: `{"kind":"Secret","type":"helm.sh/release.v1",` +
			`"stringData":{"release":"` + packed(nginx) + `"}}`},
		"another Secret":    {object: `{"kind":"Secret","data":{"release":"` + encodeBase64(packed(nginx)) + `"}}`},
		"damaged":           {object: secret(packed(nginx)[:40])},
		"text as a version": {object: secret(packed(withApp("canary: 6"))), want: noApp},
		"token as version":  {object: secret(packed(withApp(jwt()))), want: noApp},
		"user's pattern":    {object: secret(packed(withApp("acme-7"))), config: byPattern, want: noApp},
	} {
		t.Run(name, func(t *testing.T) {
			got := newRedactor(t, testKey, c.config).object(snapshot.Object{JSON: []byte(c.object)})
			redacted := snapshot.Object{JSON: got.data}
			checkEqual(t, "chart", helm.ChartOf(redacted), c.want)
			stored, _ := decodeBase64(redacted.Get("data.release").Str)
			stored += redacted.Get("stringData.release").Str
			if marker, noted := strings.CutSuffix(stored, c.want.Note()); !noted || !isMarker(marker) {
				t.Errorf("stored %q, want a marker and the chart", stored)
			}
			again := newRedactor(t, otherKey, c.config).object(redacted)
			if again.changed || again.markers != got.markers {
				t.Errorf("changed again: %s", again.data)
			}
		})
	}
}

func TestSameRelease(t *testing.T) {
	const note = " chart=nginx version=1.2.3 appVersion="
	one, other := testKey.marker("one"), testKey.marker("other")
	checkEqual(t, "same marker", SameRelease(encodeBase64(one+note), encodeBase64(one)), true)
	checkEqual(t, "other marker", SameRelease(encodeBase64(one), encodeBase64(other+note)), false)
	checkEqual(t, "other text", SameRelease(encodeBase64(one), encodeBase64(one+" and more")), false)
}

func TestValuesInControllersObjectsGo(t *testing.T) {
	custom := func(apiVersion, kind, spec string) string {
		return `{"apiVersion":"` + apiVersion + `","kind":"` + kind + `","metadata":{"name":"web"},` +
			`"spec":{` + spec + `}}`
	}
	checkSnapshot(t, Config{}, "trying «hunter2026» and «Spruce1999z» on plain-host\n",
		custom("helm.toolkit.fluxcd.io/v2", "HelmRelease", `"chart":{"spec":{"chart":"redis"}},`+
			`"values":{"on":true,"hosts":["«plain-host»"],"db":{"password":"«hunter2026»"}}`),
		custom("catalog.cattle.io/v1", "App", `"chart":{"metadata":{"name":"redis"},"values":{"a":"«one»"}},`+
			`"info":{"status":"deployed","notes":"«log in with two»"},"values":{"a":"«two»"}`),
		custom("helm.cattle.io/v1", "HelmChart", `"set":{"a":"«one»"},"valuesContent":"«password: Spruce1999z»"`),
		custom("fleet.cattle.io/v1alpha1", "BundleDeployment", `"options":{"helm":{"values":{"a":"«one»"}}}`),
		custom("example.com/v1", "App", `"values":{"a":"one"}`),
	)
}
