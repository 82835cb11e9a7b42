// Package address finds network addresses in text, and the Services that they name.
package address

import (
	"iter"
	"net"
	"net/netip"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// An Address is a host, with as much more as was written.
type Address struct {
	Scheme string `json:"scheme,omitempty"`
	// Host is a name in lower case, or an IP address.
	Host string `json:"host"`
	Port int32  `json:"port,omitzero"`
}

func (a Address) String() string {
	if a.Port == 0 {
		return a.Host
	}
	return net.JoinHostPort(a.Host, strconv.Itoa(int(a.Port)))
}

// IP returns the host as an IP address, which is not valid for a name.
func (a Address) IP() netip.Addr {
	if a.Host == "" || a.Host[0] > '9' && !strings.Contains(a.Host, ":") {
		return netip.Addr{} // Failing to parse it would cost more.
	}
	ip, _ := netip.ParseAddr(a.Host)
	return ip.Unmap()
}

var schemePorts = map[string]int32{
	"http": 80, "https": 443, "ws": 80, "wss": 443, "amqp": 5672, "amqps": 5671, "ldap": 389, "ldaps": 636,
	"mongodb": 27017, "mysql": 3306, "mariadb": 3306, "nats": 4222, "postgres": 5432, "postgresql": 5432,
	"redis": 6379, "rediss": 6379,
}

// IsLocal reports whether the host is the caller itself, or a number and no host at all.
func (a Address) IsLocal() bool {
	if ip := a.IP(); ip.IsValid() {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return a.Host == "localhost" || strings.Trim(a.Host, "0123456789.-") == ""
}

// EffectivePort returns the port that is written, or else that of the scheme, or else 0.
func (a Address) EffectivePort() int32 {
	if a.Port != 0 {
		return a.Port
	}
	return schemePorts[a.Scheme]
}

// Protocol returns TCP, unless the scheme names another.
func (a Address) Protocol() corev1.Protocol {
	if a.Scheme == "udp" || a.Scheme == "sctp" {
		return corev1.Protocol(strings.ToUpper(a.Scheme))
	}
	return corev1.ProtocolTCP
}

// Parse reads a text that is one address: a host, "host:port" or a URL.
func Parse(text string) (Address, bool) {
	if ip, err := netip.ParseAddr(text); err == nil {
		return Address{Host: ip.String()}, true
	}
	for _, a := range In(text) {
		return a, a.Scheme != "" || strings.EqualFold(text, a.String())
	}
	return Address{}, false
}

// In yields all that has the shape of an address, down to a bare word, each with
// the position of its host. It passes over paths, and a URL's user and password.
func In(text string) iter.Seq2[int, Address] {
	return func(yield func(int, Address) bool) {
		for at := 0; at < len(text); {
			if !isWord(text[at]) && text[at] != '[' {
				at++
				continue
			}
			var a Address
			start, end := at, wordEnd(text, at)
			if strings.HasPrefix(text[end:], "://") {
				a.Scheme = strings.ToLower(text[at:end])
				start = hostStart(text, end+len("://"), a.Scheme)
			}
			a.Host, a.Port, end = hostAndPort(text, start)
			inPath := a.Scheme == "" && start > 0 && text[start-1] == '/' && (a.Port == 0 || !a.IP().IsValid())
			isUser := strings.HasPrefix(text[end:], "@")
			if a.Host != "" && !inPath && !isUser && !yield(start, a) {
				return
			}
			at = max(end, at+1)
		}
	}
}

// isWord includes what no host name has, so that none is cut out of a longer word.
func isWord(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '.' || c == '_' || c >= 0x80
}

func wordEnd(text string, at int) int {
	for at < len(text) && isWord(text[at]) {
		at++
	}
	return at
}

// hostStart skips what a URL has between its "://", which ends at at, and its host.
func hostStart(text string, at int, scheme string) int {
	const longestLogin = 300
	if scheme == "dns" && strings.HasPrefix(text[at:], "/") {
		return at + 1 // gRPC's dns:///host
	}
	authority := text[at:min(len(text), at+longestLogin)]
	if end := strings.IndexAny(authority, "/?\"' \t\n"); end >= 0 {
		authority = authority[:end]
	}
	return at + strings.LastIndexByte(authority, '@') + 1
}

func hostAndPort(text string, at int) (host string, port int32, end int) {
	const longestIP = len("[ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255]")
	end = wordEnd(text, at)
	host = text[at:end]
	if strings.HasPrefix(text[at:], "[") {
		inner, _, closed := strings.Cut(text[at+1:min(len(text), at+longestIP)], "]")
		if !closed || strings.Count(inner, ":") < 2 {
			return "", 0, at + 1
		}
		ip, err := netip.ParseAddr(inner)
		if err != nil {
			return "", 0, at + 1
		}
		host, end = ip.String(), at+len(inner)+2
	} else if !isName(host) {
		return "", 0, end
	}
	if strings.HasPrefix(text[end:], ":") {
		after := wordEnd(text, end+1)
		if number, err := strconv.ParseUint(strings.TrimSuffix(text[end+1:after], "."), 10, 16); err == nil {
			port, end = int32(number), after
		}
	}
	return strings.ToLower(host), port, end
}

// isName allows an underscore only at the start, as the name of an SRV record has.
func isName(word string) bool {
	const longest = 254
	return word != "" && len(word) <= longest && word[0] != '-' && word[0] != '.' &&
		(word[0] == '_' || !strings.Contains(word, "_"))
}
