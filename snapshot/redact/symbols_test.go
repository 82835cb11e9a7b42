package redact

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"cmt/snapshot"
	"cmt/snapshot/redact/internal/ascii"
	"cmt/snapshot/skim"
)

const allSymbols = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

var alphabets = map[string]string{
	"lower case":       ascii.LowerChars,
	"digits":           ascii.DigitChars,
	"alphanumeric":     ascii.AlnumChars,
	"base64":           ascii.AlnumChars + "+/",
	"password manager": ascii.AlnumChars + "!@#$%^&*",
	"Terraform":        ascii.AlnumChars + "!@#$%&*()-_=+[]{}<>:?",
	"printable":        ascii.AlnumChars + allSymbols,
	"mostly symbols":   ascii.LowerChars + allSymbols + allSymbols,
}

// A syntax has a place for a password, at its "§".
type syntax struct {
	text string
	// escape writes a password as the syntax needs it, and unfit holds the signs that it can't have.
	escape func(string) string
	unfit  string
}

func inJSON(s string) string {
	quoted := skim.Quote(s)
	return quoted[1 : len(quoted)-1]
}

func doubleQuotes(s string) string { return strings.ReplaceAll(s, "'", "''") }

var syntaxes = []syntax{
	{text: "db.password=§\n"},
	{text: "[db]\nuser = app\npassword = §\nport = 5432\n"},
	{text: "db:\n  password: §\n  user: app\n"},
	{text: "db:\n  password: '§'\n", escape: doubleQuotes},
	{text: "db:\n  password: \"§\"\n", escape: inJSON},
	{text: "port 6379\nrequirepass §\n"},
	{text: "masterauth \"§\"\n", escape: inJSON},
	{text: "[OUTPUT]\n    HTTP_Passwd §\n"},
	{text: "machine example.com login app password §\n"},
	{text: "user app on >§ ~* +@all\n"},
	{text: "export DB_PASSWORD='§'\n", unfit: "'"},
	{text: "DB_PASSWORD=§\nDB_USER=app\n"},
	{text: "run --password=§ --verbose"},
	{text: "run --password § --verbose"},
	{text: "mysql -h db -p§ shop"},
	{text: "mysql -h db -p'§' shop", unfit: "'"},
	{text: "curl -u app:§ https://example.com"},
	{text: "host=db password=§ dbname=shop"},
	{text: "Server=db;User Id=app;Password=§;Encrypt=true", unfit: ";"},
	{text: "jdbc:mysql://db/shop?user=app&password=§&ssl=true", unfit: "&"},
	{text: "postgres://app:§@db:5432/shop"},
	{text: "dial redis://:§@cache.example.com failed"},
	{text: "url: \"https://app:§@example.com/a\"\n", escape: inJSON},
	{text: "app:§@tcp(db:3306)/shop"},
	{text: "CREATE USER app WITH PASSWORD '§';", escape: doubleQuotes, unfit: `\`},
	{text: "SET PASSWORD FOR 'a'@'%' = '§';", escape: doubleQuotes, unfit: `\`},
	{text: " neighbor 10.0.0.1 password §\n"},
	{text: "jdbc:oracle:thin:app/§@db:1521/x"},
	{text: `mysqli_connect("db", $user, "§");`, escape: inJSON},
	{text: "variable \"db_password\" {\n  type = string\n  default = \"§\"\n}", escape: inJSON},
	{text: "<property name=\"password\">\n  <value>§</value>", escape: html.EscapeString},
	{text: "<password>§</password>", escape: html.EscapeString},
	{text: `<user name="app" password="§"/>`, escape: html.EscapeString, unfit: `\`},
	{text: `sent {"user":"app","password":"§"}`, escape: inJSON},
	{text: `{"password":"§"}`, escape: inJSON},
	{text: `{"env":[{"name":"DB_PASSWORD","value":"§"}]}`, escape: inJSON},
	{text: `{"args":["--password","§"]}`, escape: inJSON},
	{text: `{"args":["--password=§"]}`, escape: inJSON},
}

// survives reports whether five characters in a row of a password are left.
// Fewer may be: a last "," or ")" is taken for the syntax's own.
func survives(password, redacted string) bool {
	const piece = 5
	redacted = strings.Join(Visible(redacted), "\x00")
	for i := range len(password) - piece + 1 {
		if strings.Contains(redacted, password[i:i+piece]) {
			return true
		}
	}
	return false
}

func TestAnyPasswordGoesUnderASureName(t *testing.T) {
	const each = 40
	r := newRedactor(t, testKey, Config{})
	for name, alphabet := range alphabets {
		source := rand.New(rand.NewPCG(1, uint64(len(alphabet))))
		for _, s := range syntaxes {
			for range each {
				password := s.password(source, alphabet)
				text := strings.Replace(s.text, "§", password, 1)
				inConfigMap := r.object(snapshot.Object{JSON: fmt.Appendf(nil, `{"kind":"ConfigMap","data":{"a":%s}}`, skim.Quote(text))})
				got := snapshot.Object{JSON: inConfigMap.data}.Get("data.a").Str
				if survives(password, got) {
					t.Errorf("%s: %q became %q", name, text, got)
				}
			}
		}
	}
}

func (s syntax) password(source *rand.Rand, alphabet string) string {
	var password []byte
	for length := 12 + source.IntN(16); len(password) < length; {
		if c := alphabet[source.IntN(len(alphabet))]; !strings.ContainsRune(s.unfit, rune(c)) {
			password = append(password, c)
		}
	}
	if s.escape == nil {
		return string(password)
	}
	return s.escape(string(password))
}
