package anonymize

import (
	"slices"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// hostEvidence says how firmly a place ties a name to the cluster's owner.
type hostEvidence uint8

const (
	hostGuessed   hostEvidence = iota + 1 // it only looks like a host's name
	hostMentioned                         // a web site, a mail address, a registry
	hostUsed                              // something connects to it
	hostOwned                             // a node, or the value of a field for hosts
)

// A hostField says what a field, variable or flag holds, by its name.
type hostField uint8

const (
	holdsNoHost  hostField = iota
	holdsSocket            // a host, if it has a port
	holdsAddress           // a host, if it has a dot, a digit or a port
	holdsHost              // a host, even if it is a plain word
)

var (
	// hostEndings end a name even within a word: PGHOST.
	hostEndings = []string{
		"host", "hostname", "dnsname", "externalname", "servername", "domain", "domainname", "fqdn", "server",
	}
	// machineWords name hosts surely in the plural, or in a variable: brokers, SMTP_RELAY.
	machineWords = ascii.Words(`address addresse addr broker portal monitor peer seed quorum relay searche
		contactpoint noproxy`)
	addressWords = ascii.Words(`endpoint url uri proxy upstream gateway realm sni san nfs subdomain commonname
		altname apiserver`)
	socketWords = ascii.Words("target backend destination")
	// hostQualifiers leave the name before them that of a host: DB_HOST_PRIMARY.
	hostQualifiers = ascii.Words(`list db database primary secondary replica master slave standby read write ro rw
		internal external public private override`)
)

func hostFieldOf(name string) hostField {
	if name == "-h" || name == "-H" {
		return holdsAddress
	}
	if len(name) > longestHost {
		return holdsNoHost
	}
	slash := strings.LastIndexByte(name, '/')
	words := ascii.SplitName(make([]string, 0, 8), name[slash+1:])
	for len(words) > 1 && hostQualifiers[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return holdsNoHost
	}
	last := words[len(words)-1]
	var isPlural bool
	if !machineWords[last] && !addressWords[last] {
		last, isPlural = strings.CutSuffix(last, "s")
	}
	if n := len(words); n > 1 && (last == "name" || last == "point" || words[n-2] == "no") {
		last = words[n-2] + last
	}
	switch {
	case machineWords[last] && (isPlural || !ascii.Lowers.Some(name) || last == "noproxy"):
		return holdsHost
	case machineWords[last] || addressWords[last]:
		return holdsAddress
	case socketWords[last]:
		return holdsSocket
	case !ascii.HasSuffix(last, hostEndings...), slices.Contains(words, "failure"), slices.Contains(words, "topology"):
		return holdsNoHost
	case slash >= 0 && strings.HasSuffix(last, "server"): // an annotation for a container of that name
		return holdsAddress
	}
	return holdsHost
}

// hostSchemes are followed by a host. Others may be by a bucket, an image or an id.
var hostSchemes = ascii.Words(`http https h2c ws wss tcp udp tls ssl grpc grpcs ssh git ftp ftps sftp nfs smb
	cifs ldap ldaps smtp smtps imap imaps syslog postgres postgresql mysql mariadb sqlserver oracle db2 mongodb
	redis rediss amqp amqps mqtt nats kafka plaintext clickhouse hdfs thrift socks5`)

// findHosts calls found for each name that stands where a host belongs, in the
// value of a field or in any text.
func findHosts(field, text string, found func(*speltName, hostEvidence)) {
	f := hostFinder{speltName: speltName{text: text}, found: found}
	holds := hostFieldOf(field)
	if holds != holdsNoHost {
		list := hostList{holds: holds, isField: true, spaced: true}
		list.plainWords = strings.HasSuffix(strings.ToLower(field), "s") && !strings.Contains(text, "\n")
		f.readList(len(text)-len(strings.TrimLeft(text, `\`)), list)
	}
	if field != "" && holds <= holdsSocket {
		f.readShare()
	}
	scanWords(text, func(start int) int {
		end := ascii.Name.Skip(text, start)
		if i, ok := skipSpelt(text, end, "://"); ok {
			f.readAuthority(i, strings.ToLower(text[start:end]))
		} else if c, i := speltChar(text, end); c == '@' {
			f.readLogin(i)
		} else if strings.HasPrefix(text[end:], ":@") { // jdbc:oracle:thin:@db1:1521
			f.readLogin(end + len(":@"))
		} else if start >= f.listEnd {
			f.readSetting(start, end)
		}
		return end
	})
}

// A hostFinder reads the places for hosts in one text.
type hostFinder struct {
	speltName
	found func(*speltName, hostEvidence)
	// listEnd is the end of the last list, so that none is read twice.
	listEnd int
}

// A hostItem is a name that was read, and what follows it.
type hostItem struct {
	end                       int
	isHost, isDotted, hasPort bool
	hasDigit, mayBeFile       bool
}

// readItem reads NAME[:PORT] at text[i].
func (f *hostFinder) readItem(i int) hostItem {
	if !ascii.Alnums[ascii.At(f.text, i)] || ascii.Name.Skip(ascii.Window(f.text, i, longestHost+1), 0) > longestHost {
		return hostItem{end: i}
	}
	end := f.read(i)
	name := f.String()
	ending := lastLabel(name)
	item := hostItem{end: end, isDotted: ending != name, hasDigit: ascii.Digits.Some(name)}
	item.mayBeFile = item.isDotted && fileEndings[ending]
	// A number may have a unit, but one of three letters is rare: 3par1.
	isNumber := ascii.Digits[ending[0]] && (item.isDotted || len(strings.Trim(ending, ascii.DigitChars)) < len("par"))
	item.isHost = !isNumber && !namesNoHost(name)
	switch c, next := speltChar(f.text, end); c {
	case '(', '=':
		item.isHost = false
	case '"', '\'':
		item.isHost = item.isHost && ascii.At(f.text, next) != ':'
	case ':':
		item.end = ascii.Alnums.Skip(f.text, next)
		item.hasPort = item.end > next && ascii.Digits.All(f.text[next:item.end])
		isHex := len(name)%2 == 0 && len(name) <= len("fd00") && hexChars.All(name) && ascii.At(f.text, item.end) == ':'
		goesOn := strings.IndexByte("/$%{", ascii.At(f.text, next)) >= 0 && !strings.HasPrefix(f.text[next:], "//")
		item.isHost = item.isHost && !isHex && (item.hasPort || goesOn || item.isDotted && item.end == next)
	}
	return item
}

// namesNoHost recognises settings, markers, ids and the machine itself.
func namesNoHost(name string) bool {
	const shortestID = 12
	return noHosts[name] || strings.HasPrefix(name, "redacted") || len(name) >= shortestID && hexChars.All(name) ||
		strings.HasPrefix(name, "localhost") && !strings.Contains(name, ".")
}

var hostURLEnds = ascii.SetOf(" \t\r\n/?#\"'<>\\")

// readAuthority reads the hosts of a URL, from after its scheme.
func (f *hostFinder) readAuthority(i int, scheme string) {
	authority := ascii.Window(f.text, i, longestHost)
	authority = authority[:hostURLEnds.Find(authority, 0)]
	end := i + len(authority)
	i += strings.LastIndexByte(authority, '@') + 1
	for i < end {
		item := f.readItem(i)
		isServer := hostSchemes[scheme] || item.hasPort && !strings.HasPrefix(scheme, "docker")
		if item.isHost && (isServer || item.isDotted && !item.mayBeFile) {
			f.found(&f.speltName, f.evidenceOfURL(item))
		}
		if ascii.At(f.text, item.end) != ',' || !item.hasPort {
			return
		}
		i = item.end + 1
	}
}

func (f *hostFinder) evidenceOfURL(item hostItem) hostEvidence {
	if name := f.String(); !item.hasPort && (name == domainOf(name) || publishingLabels[f.plain(0, 1)]) {
		return hostMentioned
	}
	return hostUsed
}

// readLogin reads what follows an at sign: a mail domain, or a server.
func (f *hostFinder) readLogin(i int) {
	i, _ = skipSpelt(f.text, i, "//")
	if next, ok := skipSpelt(f.text, i, "tcp("); ok {
		i = next
	}
	switch item := f.readItem(i); {
	case !item.isHost || item.mayBeFile: // getty@tty1.service
	case item.hasPort:
		f.found(&f.speltName, hostUsed)
	case item.isDotted:
		f.found(&f.speltName, hostMentioned)
	}
}

// readShare reads a value that is a file server's share: //filer/share, \\filer\share, filer1:/export.
func (f *hostFinder) readShare() {
	if ascii.HasPrefix(f.text, "//", `\\`) {
		if item := f.readItem(len("//")); item.isHost && ascii.At(f.text, item.end) == f.text[0] {
			f.found(&f.speltName, hostUsed)
		}
	} else if strings.HasPrefix(f.text[ascii.Name.Skip(f.text, 0):], ":/") {
		if item := f.readItem(0); item.isHost && !item.mayBeFile && (item.isDotted || item.hasDigit) {
			f.found(&f.speltName, hostUsed)
		}
	}
}

var (
	quoteMarks  = ascii.SetOf(`"'\`)
	lineLeaders = ascii.SetOf(" \t-")
)

// readSetting reads the value of the name in text[start:end], if that is one for hosts.
func (f *hostFinder) readSetting(start, end int) {
	text, name := f.text, f.text[start:end]
	afterQuote := quoteMarks.Skip(text, end)
	i := ascii.Blanks.Skip(text, afterQuote)
	isFlag := ascii.At(text, start-1) == '-'
	if isFlag && len(name) == 1 {
		name = text[start-1 : end]
	} else if ascii.HasSuffixFold(text[:end], "Data Source") {
		name = "server"
	}
	indent := lineLeaders.SkipBack(text, start)
	startsLine := indent == 0 || text[indent-1] == '\n' || strings.HasSuffix(text[:indent], `\n`)
	var list hostList
	switch c := ascii.At(text, i); {
	case name == "lookup" && i == end+1:
		f.readLookup(i)
		return
	case c == '=':
		list.plainWords = i == end
		i++
	case c == ':':
		list.isProse = !startsLine && afterQuote == end
		i++
	case c == '>' && ascii.At(text, start-1) == '<':
		i++
	case afterQuote > end && strings.HasPrefix(text[i:], "value="): // in XML: name="host" value="db1"
		i += len("value=")
	case strings.HasPrefix(text[end:], "</name>"):
		next, hasValue := skipSpelt(text, ascii.Spaces.Skip(text, end+len("</name>")), "<value>")
		if !hasValue {
			return
		}
		i = next
	case c == ',' && afterQuote > end: // in JSON: a flag and its value, or a variable's name and value
		next, isVariable := skipSpelt(text, i, `,"value":`)
		if i++; isVariable {
			i = next
		} else if !isFlag {
			return
		}
	case i > end && isFlag:
		list.plainWords = true
	case i > end && (startsLine || text[indent-1] == '{' || text[indent-1] == ';'):
		list.spaced = true
		list.plainWords = startsLine && isDirective(name, indent < start, ascii.Window(text, i, longestHost))
		list.isProse = !list.plainWords
	default:
		return
	}
	if list.holds = hostFieldOf(name); list.holds != holdsNoHost {
		f.readList(i, list)
	}
}

// isDirective tells a line of configuration from a sentence that starts with
// "Host". It ends in a semicolon, or is indented and has one value.
func isDirective(name string, indented bool, rest string) bool {
	values, _, _ := strings.Cut(rest, "\n")
	if names, ok := strings.CutSuffix(values, ";"); ok {
		return strings.Contains(name, "_") || ascii.Name.All(names)
	}
	return indented && ascii.Name.All(values) &&
		(strings.EqualFold(name, "host") || strings.EqualFold(name, "hostname"))
}

// readLookup reads the name in a resolver's error: lookup db1 on 10.96.0.10:53.
func (f *hostFinder) readLookup(i int) {
	item := f.readItem(i)
	if server, ok := skipSpelt(f.text, item.end, " on "); ok && item.isHost &&
		!ascii.Letters[ascii.At(f.text, server)] {
		f.found(&f.speltName, hostMentioned)
	}
}

// A hostList says how to read the value of a name for hosts.
type hostList struct {
	holds hostField
	// isField marks a whole field, and isProse what may be part of a sentence.
	isField, isProse bool
	// spaced says that blanks part its items, and plainWords that such an item may be any word.
	spaced, plainWords bool
}

var itemEnds = ascii.SetOf(" \t\r\n,;\"'\\]<")

// readList reads the hosts from text[i] on.
func (f *hostFinder) readList(i int, list hostList) {
	inBrackets := false
	for first := true; ; first = false {
		gap := f.readGap(i)
		inBrackets = inBrackets || gap.opens
		if !list.continuesAfter(gap, first, inBrackets) || !ascii.Alnums[ascii.At(f.text, gap.end)] {
			return
		}
		item := f.readItem(f.afterLogin(gap.end))
		beforeWord := ascii.Blanks[ascii.At(f.text, item.end)] && ascii.Alnums[ascii.At(f.text, item.end+1)]
		amongWords := beforeWord || !first && !gap.comma && !gap.bullet
		if item.isHost && list.takes(item, amongWords) {
			f.report(list, item)
		}
		rest := ascii.Window(f.text, item.end, longestHost)
		if i = item.end + itemEnds.Find(rest, 0); i == gap.end ||
			!list.isField && strings.Contains(f.text[item.end:i], "=") {
			return
		}
		if !list.isField { // A field may be a file, with settings of its own.
			f.listEnd = i
		}
	}
}

// afterLogin skips what may come before a host in a list: bob@, tcp:.
func (f *hostFinder) afterLogin(i int) int {
	rest := ascii.Window(f.text, i, longestHost)
	if n := ascii.Name.Skip(rest, 0); ascii.At(rest, n) == '@' || strings.HasPrefix(rest, "tcp:") {
		return i + n + 1
	}
	return i
}

// takes reports whether an item looks enough like a host for its place.
func (l hostList) takes(item hostItem, amongWords bool) bool {
	switch {
	case l.holds == holdsSocket:
		return item.hasPort && !item.mayBeFile
	case item.mayBeFile:
		return l.isField && l.holds == holdsHost
	case item.isDotted || item.hasPort:
		return true
	case l.holds == holdsAddress:
		return item.hasDigit && (!amongWords || !l.isField || l.plainWords)
	}
	return item.hasDigit || !l.isProse && (l.plainWords || !amongWords)
}

func (l hostList) continuesAfter(gap listGap, first, inBrackets bool) bool {
	switch {
	case l.isField || gap.bullet:
		return true
	case gap.breaks: // A bracket may never be closed, and the next line has a setting of its own.
		return inBrackets && (first || gap.comma)
	}
	return first || l.spaced || gap.comma && (inBrackets || !gap.quoted)
}

func (f *hostFinder) report(list hostList, item hostItem) {
	raw := f.raw(0, len(f.words))
	ending := lastLabel(f.String())
	isSure := list.isField || isTopLevel(ending)
	switch {
	case !isSure && item.isDotted &&
		(ascii.Uppers.Some(raw) && ascii.Lowers.Some(raw) || hostFieldOf(ending) != holdsNoHost):
		// It is code: host = config.dbHost.
	case isSure && list.holds == holdsHost:
		f.found(&f.speltName, hostOwned)
	default:
		f.found(&f.speltName, hostUsed)
	}
}

// A listGap is what comes before an item of a list.
type listGap struct {
	end                                  int
	comma, quoted, opens, breaks, bullet bool
}

func (f *hostFinder) readGap(i int) (gap listGap) {
	for gap.end = i; ; {
		c, next := speltChar(f.text, gap.end)
		switch {
		case c == ',':
			gap.comma = true
		case c == '"' || c == '\'':
			gap.quoted = true
		case c == '[':
			gap.opens = true
		case c == '\n' || c == '\r':
			gap.breaks = true
		case c == '-' && gap.breaks && ascii.At(f.text, next) == ' ':
			gap.bullet = true
		case c == '/' && ascii.At(f.text, next) == '/': // //filer1/share
			next++
		case !ascii.Blanks[c] && strings.IndexByte("*.^~(+)?", c) < 0: // a wildcard or a pattern
			return gap
		}
		gap.end = next
	}
}
