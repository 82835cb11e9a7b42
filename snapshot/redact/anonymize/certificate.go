package anonymize

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"net"
	"net/netip"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// replaceCertificates rewrites the content of each certificate and signing
// request in a text, where rewrite can.
func replaceCertificates(text string, rewrite func(*pem.Block) ([]byte, error)) string {
	const opening, closing, dashes = "-----BEGIN CERTIFICATE", "-----END CERTIFICATE", "-----"
	var edits []ascii.Edit
	for start := range ascii.Occurrences(text, opening) {
		body, _, _ := strings.Cut(text[start+len(opening):], opening)
		_, after, _ := strings.Cut(body, closing)
		_, after, _ = strings.Cut(after, dashes)
		end := start + len(opening) + len(body) - len(after)
		block, lineBreak := unwrap(text[start:end])
		if block == nil {
			continue
		}
		if der, err := rewrite(block); err == nil {
			lines := strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: der})))
			edits = append(edits, ascii.Edit{Start: start, End: end, With: strings.ReplaceAll(lines, "\n", lineBreak)})
		}
	}
	return ascii.Splice(text, edits)
}

// unwrap reads a PEM block whose lines may be indented, or their breaks escaped.
func unwrap(text string) (block *pem.Block, lineBreak string) {
	if lineBreak = "\n"; !strings.Contains(text, lineBreak) {
		lineBreak = `\n`
	}
	lines := strings.Split(text, lineBreak)
	last := lines[len(lines)-1]
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	block, _ = pem.Decode([]byte(strings.Join(lines, "\n")))
	return block, lineBreak + last[:ascii.Blanks.Skip(last, 0)]
}

// certificateName is the field as which a certificate's names are read. A plain
// word there is more often a component than a host.
const certificateName = "altName"

func (s *survey) addOwnedHost(host *speltName, _ hostEvidence) { s.addHost(host, hostOwned) }

// readCertificate notes the hosts that a certificate is for, and leaves it as it is.
func (s *survey) readCertificate(block *pem.Block) ([]byte, error) {
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return nil, err
	}
	for _, name := range certificate.DNSNames {
		findHosts(certificateName, name, s.addOwnedHost)
	}
	if name := certificate.Subject.CommonName; strings.Contains(name, ".") &&
		hostChars.All(strings.TrimPrefix(name, "*")) {
		findHosts(certificateName, name, s.addHost)
	}
	for _, address := range certificate.IPAddresses {
		s.addresses.learn(address.String())
	}
	return block.Bytes, nil
}

// reissue keeps only the dates and the names' stand-ins, since even a public key
// can be looked up. Ed25519 signs without chance, so equal certificates stay equal.
func (a *anonymizer) reissue(block *pem.Block) ([]byte, error) {
	seed := a.key.Digest("certificate", string(block.Bytes))
	key := ed25519.NewKeyFromSeed(seed)
	name := func(n pkix.Name) pkix.Name { return pkix.Name{CommonName: a.fieldText(certificateName, n.CommonName)} }
	if block.Type == "CERTIFICATE REQUEST" {
		old, err := x509.ParseCertificateRequest(block.Bytes)
		if err != nil {
			return nil, err
		}
		return x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{
			Subject: name(old.Subject), DNSNames: a.dnsNames(old.DNSNames), IPAddresses: a.ipAddresses(old.IPAddresses),
		}, key)
	}
	old, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return nil, err
	}
	return x509.CreateCertificate(rand.Reader, &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: old.NotBefore, NotAfter: old.NotAfter,
		IsCA: old.IsCA, BasicConstraintsValid: true,
		Subject: name(old.Subject), DNSNames: a.dnsNames(old.DNSNames), IPAddresses: a.ipAddresses(old.IPAddresses),
	}, &x509.Certificate{Subject: name(old.Issuer)}, key.Public(), key)
}

func (a *anonymizer) dnsNames(names []string) (standIns []string) {
	for _, name := range names {
		standIns = append(standIns, a.fieldText(certificateName, name))
	}
	return standIns
}

func (a *anonymizer) ipAddresses(addresses []net.IP) (standIns []net.IP) {
	for _, ip := range addresses {
		address, _ := netip.AddrFromSlice(ip)
		standIns = append(standIns, a.addresses.standIn(address.Unmap()).AsSlice())
	}
	return standIns
}
