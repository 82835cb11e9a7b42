package redact

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"

	"cmt/snapshot"
)

func TestStandInsKeepRangesAndClasses(t *testing.T) {
	m, dice := newAddressMap(testKey), rand.New(rand.NewPCG(1, 2))
	within := func(p netip.Prefix) netip.Addr {
		bits := p.Addr().AsSlice()
		for i := p.Bits(); i < p.Addr().BitLen(); i++ {
			bits[i/8] ^= byte(dice.IntN(2)) << (7 - i%8)
		}
		address, _ := netip.AddrFromSlice(bits)
		return address
	}
	shared := func(a, b netip.Addr) (n int) {
		for n < a.BitLen() && netip.PrefixFrom(a, n+1).Contains(b) {
			n++
		}
		return n
	}
	for _, space := range []string{"0.0.0.0/0", "10.0.0.0/8", "172.0.0.0/8", "192.168.0.0/15", "2001:db8::/32", "fd00::/8", "fe80::/64"} {
		const tries = 200
		changed := 0
		for range tries {
			a := within(netip.MustParsePrefix(space))
			b := within(netip.PrefixFrom(a, dice.IntN(a.BitLen())))
			x, y := m.standIn(a), m.standIn(b)
			if shared(x, y) != shared(a, b) || x.IsPrivate() != a.IsPrivate() || x.IsGlobalUnicast() != a.IsGlobalUnicast() {
				t.Errorf("%s and %s became %s and %s", a, b, x, y)
			}
			if x != a && x != newAddressMap(otherKey).standIn(a) {
				changed++
			}
		}
		if changed < tries*3/4 {
			t.Errorf("only %d of %d addresses in %s depend on the key", changed, tries, space)
		}
	}
}

// anonymizerOf surveys a small cluster and a log.
func anonymizerOf(tb testing.TB, log string) *anonymizer {
	tb.Helper()
	s := newSurvey()
	cluster := new(memory).add(tb,
		`{"apiVersion":"v1","kind":"Node","metadata":{"name":"zeus-1.dc.acme"},"status":{"addresses":[{"address":"10.0.1.5"},{"address":"fd00:1::5"}]}}`,
		`{"apiVersion":"v1","kind":"Node","metadata":{"name":"storage","labels":{"acme.com/storage":""}}}`,
		`{"apiVersion":"v1","kind":"Node","metadata":{"name":"runner-1"}}`,
		`{"apiVersion":"apps/v1","kind":"StatefulSet","metadata":{"name":"ci-runner","namespace":"shop"}}`,
		`{"apiVersion":"v1","kind":"Service","metadata":{"name":"db","namespace":"shop"}}`,
		`{"apiVersion":"widgets.acme.com/v1","kind":"Widget","metadata":{"name":"w","namespace":"shop"},"spec":{"hosts":["*.acme.com"],`+
			`"driver":"ebs.csi.aws.com","image":"hub.acme.sh/app:1.2.3.4","env":[{"name":"DB_HOST","value":"db.acme.ninja:5432"}]}}`)
	_, err := cluster.source(tb.Context(), s)
	if err != nil || s.WriteFile(snapshot.File{Name: "log", Data: []byte(log)}) != nil {
		tb.Fatal(err)
	}
	a := &anonymizer{key: testKey, addresses: newAddressMap(testKey)}
	a.hosts = s.hostMap(testKey, a.addresses)
	return a
}

// What is in «» must get its stand-in, and all else must stay.
var anonymizedTexts = []string{
	"dial tcp «10.0.1.5»:443, ip:«203.0.113.9». «10.0.1.5»-«10.0.1.9» «10.0.1.5»/24 «10.0.1.5».8080",
	"[«fd00:1::5»]:80 source:«2001:db8::1»: «fe80::1»%eth0 ::ffff:«10.0.1.5» «2001:db8:1:2:3:4:5:6»:8080",
	`a\n«10.0.1.5» \u003e«10.0.1.5» %2F«10.0.1.5» ` + "\x1b[31m«10.0.1.5»",
	"127.0.0.1 0.0.0.0/0 10.0.0.0/8 255.255.255.0 169.254.169.254 ::1 ::/0 ff02::1",
	"v1.2.3.5 app:1.2.3.4 1.3.6.1.4.1.311 300.1.1.1 2026:12:25 12:30:45 aa:bb:cc:dd:ee:ff std::bad 2024-01-02-03 a-1-2-3-0",
	"ip-«10-0-1-5».«ec2».internal ip-«10-9-9-9» «10-0-1-5».shop.pod.cluster.local «fd00-1--5».shop.pod",
	"«zeus-1» etcd-«zeus-1».«dc».«acme» «zeus-1».«dc».«acme».17a3b «zeus-1»_leader zeus-10 storage ci-runner-1",
	"«shop».«acme».com *.«acme».com «SHOP».«ACME».com «shop».«acme».com-tls bob@«acme».com https://«acme».com/storage",
	"«hub».«acme».sh/app «db».«acme».«ninja» http://«wiki».«initech».«zone»/x lookup «pay».«globex».«co».uk «ldap».«hooli».corp",
	"mysql://u:p@«db1».«prod».«zork»/x «k1».«kafka».«xyz»:9092 «AD».«SOYLENT».COM https://«www».«acme».«shop»",
	"http://db-0.db.shop types.pb.go:12 codes.Internal yaml@v3.0.1 cri-o://1.22.0-68.rhaos4.9.git011c10a.el8 http://«3».«14».«lab».«zork»",
	"acme.com/storage widgets.acme.com/v1 ebs.csi.aws.com rbac.authorization.k8s.io/v1 https://kubernetes.io/docs",
	"http://web.shop:80 web.shop.svc.cluster.local web.shop.svc.«acme».com main.go:12 java.net.Socket spec.template.name",
}

func TestAnonymizedText(t *testing.T) {
	for _, template := range anonymizedTexts {
		input := doomed.ReplaceAllString(template, "$1")
		a := anonymizerOf(t, input)
		want := doomed.ReplaceAllStringFunc(template, func(s string) string {
			s = strings.Trim(s, "«»")
			if address, err := netip.ParseAddr(s); err == nil {
				return a.addresses.standIn(address).String()
			}
			for _, separator := range []string{".", ":"} {
				if address, err := netip.ParseAddr(strings.ReplaceAll(s, "-", separator)); err == nil {
					return dashed(a.addresses.standIn(address))
				}
			}
			return testKey.label(s)
		})
		checkEqual(t, input, a.value(input), want)
		checkEqual(t, "in base64", a.value("data:;base64,"+encodeBase64(input)), "data:;base64,"+encodeBase64(want))
	}
}

func TestAnonymizedRangeIsWellFormed(t *testing.T) {
	a := anonymizerOf(t, "")
	for text, member := range map[string]string{"10.244.1.0/24": "10.244.1.7", "fd00:10:244::/56": "fd00:10:244:1::7"} {
		p := netip.MustParsePrefix(a.text(text))
		if p.String() == text || p != p.Masked() || !p.Contains(netip.MustParseAddr(a.text(member))) {
			t.Errorf("%s became %s, and %s became %s", text, p, member, a.text(member))
		}
	}
	reverse := reversed(netip.MustParseAddr(a.text("10.0.1.5"))).String()
	checkEqual(t, "reverse lookup", a.text("5.1.0.10.in-addr.arpa"), reverse+".in-addr.arpa")
}

func TestCertificatesAreReissued(t *testing.T) {
	parse := func(text string) *x509.Certificate {
		block, _ := unwrap(text)
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			t.Fatal(err)
		}
		return certificate
	}
	_, blank := keyPair(t)
	template := parse(blank)
	template.DNSNames = []string{"*.umbrella.zone"}
	der, err := x509.CreateCertificate(nil, template, &x509.Certificate{}, template.PublicKey, ed25519.NewKeyFromSeed(testKey.secret[:]))
	if err != nil {
		t.Fatal(err)
	}
	text := strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	for _, lineBreak := range []string{"\n", "\n    ", `\n`} {
		wrapped := strings.ReplaceAll(text, "\n", lineBreak)
		got := parse(anonymizerOf(t, wrapped).text(wrapped))
		checkEqual(t, "names", got.DNSNames, []string{"*." + testKey.label("umbrella") + "." + testKey.label("zone")})
		checkEqual(t, "expiry", got.NotAfter, template.NotAfter)
	}
}

func FuzzAnonymize(f *testing.F) {
	for _, template := range anonymizedTexts {
		f.Add(doomed.ReplaceAllString(template, "$1"))
	}
	f.Add("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----")
	f.Fuzz(func(t *testing.T, text string) {
		a := anonymizerOf(t, text)
		// References hold only if a name becomes the same whatever line it is on.
		if once := a.names(text); a.names(text+"\n"+text) != once+"\n"+once {
			t.Errorf("%q became %q alone, and %q when repeated", text, once, a.names(text+"\n"+text))
		}
		if hidden := replaceStrings("["+quote(text)+"]", a.value); len(text) > 0 && !isJSONDocument(hidden) {
			t.Errorf("%q is not JSON", hidden)
		}
	})
}
