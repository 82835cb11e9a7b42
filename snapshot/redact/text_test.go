package redact

import (
	"net/url"
	"strings"
	"testing"

	"cmt/snapshot/redact/internal/ascii"
)

const stamp = "2026-03-01T10:00:00.123456789Z "

func checkTexts(t *testing.T, groups map[string][]string) {
	t.Helper()
	for name, templates := range groups {
		t.Run(name, func(t *testing.T) {
			for _, template := range templates {
				checkText(t, Config{}, template)
			}
		})
	}
}

func TestNamedValuesInText(t *testing.T) {
	checkTexts(t, map[string][]string{
		"INI and properties": {
			"host=db\npassword=«hunter»\nport=5432\n",
			"[db]\r\nPassword = «correct horse battery»\r\nuser = app\r\n",
			"spring.datasource.password=«p@ss,w;rd&(1)»\n",
			"aws_secret_access_key = «/" + random(ascii.AlnumChars, 39) + "»",
			"secret=«swordfish»", "pw=«x7»", "db.pwd=«123456»", "# old_password=«hunter2»",
			"a=1\npassword=«a\\nb'c»\nb=2",
			"//registry.example/:_authToken=«abc»",
			`sasl.jaas.config=Login required username="app" password="«two words»";`,
		},
		"YAML": {
			"db:\n  password: «hunter»\n  user: app\n",
			"password: «two words» # for now\n",
			"- apiKey: '«it''s»'\n", `clientSecret: "«a \"b\" c»"`,
			"auth:\n  token: |-\n    «one\n    two»\n  user: app\n",
			"{user: app, password: «hunter», port: 1}",
			"env:\n- name: DB_PASSWORD\n  value: «hunter»\n- name: MODE\n  value: fast\n",
			"password:\n  value: «hunter»\n",
			"args:\n- --password\n- «hunter»\n- --verbose\n",
			"passwords:\n  - «hunter»\n  - \"«two words»\"\nusers:\n  - app\n",
			"tokens: [«abc», \"«d e»\"]",
			"password:\n  «hunter»\nuser: app", "password: !!str «123»", `password = """«hunter»"""`,
			"password: «!!hunter»", "password=«!!Hunter2»", "password: «!!str0ng»", "password: !!str\n  «hunter»\nuser: app",
			"token: «!!secret hunter2abc99»", "cfg {password: «!!secret hunter2», a: b}", "password: «!!secret |\n  hunter2»\na: b",
			"password: «!!abc def»\n", "password: «!!abc the end» # note",
			"password=«!!hunter» user=app",
			"client-key-data: «" + random(ascii.AlnumChars, 80) + "»",
			"key: «" + random(ascii.AlnumChars, 40) + "»",
		},
		"JSON": {
			`{"user":"app","password":"«hunter»"} trailing`,
			`msg="{\"token\":\"«abc»\",\"a\":1}"`,
			`x {"name": "API_TOKEN", "value": "«abc»"}`,
			`x {"args":["--password","«hunter»","-v"]}`,
			`x {"Authorization":["Bearer «abc»"]}`,
			`x {"ini":"a=1\npassword=«hunter»\nb=2"}`,
			`{'password': '«hunter»'}`,
		},
		"XML": {
			"<user>app</user><password>«hunter»</password>",
			"<wsse:Password><![CDATA[«a<b»]]></wsse:Password>",
			`<property name="db.password" value="«hunter»"/>`,
			`<entry key="apiToken">«abc»</entry>`,
			"<name>fs.s3a.secret.key</name>\n  <value>«abc»</value>",
			`<user username="tomcat" password="«hunter»" roles="a"/>`,
		},
		"shell": {
			"export DB_PASSWORD=«hunter»\n", "PGPASSWORD=«hunter» psql -h db", "export TOKEN='«a b»' && run",
			"run --password «hunter» --verbose", "run --db-password=«hunter» --verbose", `run --token "«a b»"`,
			"run --password \\\n  «hunter»", "java -Djavax.net.ssl.keyStorePassword=«changeit» -jar a.jar",
			"helm install --set auth.password=«hunter»,auth.user=app",
			"mysql -h db -u root -p«hunter» shop", "mysqldump -p'«a b»' shop", "redis-cli -h cache -a «hunter» ping",
			"curl -s -u app:«hunter» https://example.com", "sshpass -p «hunter» ssh -p 22 host",
			`docker exec db sh -c "mysql -p«hunter»"`, "docker run app mysql -p«hunter»; redis-cli -a «abc»",
			"run --password «secret» --basic-auth «app:hunter»", "ENV DB_PASSWORD «hunter»",
			"docker login -u app -p «hunter» registry.example", `curl -H "X-Api-Key: «abc123»" x`, `curl -H 'X-Api-Key:«abc»' x`,
			`: "${DB_PASSWORD:-«hunter»}"`, "kubectl create secret generic db --from-literal=password=«hunter»",
		},
		"directives and SQL": {
			"port 6379\nrequirepass «hunter»\n", "masterauth \"«hunter»\"", "  auth_pass «1111»\n",
			"machine example.com login app password «hunter2»",
			"CREATE USER app WITH PASSWORD '«hunter»';", "create user a identified by '«hunter»';",
			"ALTER USER a IDENTIFIED WITH mysql_native_password BY '«hunter»';",
			"define('DB_PASSWORD', '«hunter»');", `config["password"] = "«hunter»"`, "'password' => '«hunter»',",
		},
		"logs": {
			stamp + "password: «hunter»\n" + stamp + "ready\n",
			"Generated admin password: «swordfish»", "the password is «hunter2»", "GENERATED ROOT PASSWORD: «aeC7eiph»",
			`level=info token=«abc» user=app`, "using token: «abc123» for login", "using token «" + random(ascii.AlnumChars, 20) + "» now",
			"config {Host:db Password:«hunter» Port:1}", "EnvVar{Name:DB_PASSWORD,Value:«hunter»,ValueFrom:nil,}",
			"Authorization: Bearer «abc»", "map[Authorization:[Basic «YQ==»] Accept:[a]]", "sent Bearer «abc123def» today",
			"header Basic «" + encodeBase64("app:hunter") + "» refused", "> Cookie: «a=1; session=abc»\n",
			"API key: «abc123»", "Secret Key: «abc123»", "\x1b[36mpassword\x1b[0m=«hunter»", `set_header "Bearer «my-token»";`,
			"\xff\xfe password=«a\xffb» \x80",
		},
	})
}

func TestPasswordsThatTheirSurroundingsGiveAway(t *testing.T) {
	checkTexts(t, map[string][]string{
		"removed": {
			"token = \"\"\"\n«abc»\n\"\"\"\n", "GITHUB_PAT=«abc»", "SNMP_COMMUNITY=«lab7»", "x-honeycomb-team=«abc»",
			`encrypt = "«` + random(ascii.AlnumChars, 43) + `=»"`, "  stats auth admin:«hunter»\n",
			"chpasswd:\n  expire: false\n  list: |\n    root:«hunter»\n    app:«a:b»\nssh_pwauth: true\n",
			"echo «hunter» | docker login -u app --password-stdin", "echo -n 'root:«two words»' | chpasswd",
		},
		"kept": {
			"LOG_PATH=logs", "encrypt = true", "encrypt: AES256", "BGP_COMMUNITY=no-export", "stats auth ",
			`echo "$TOKEN" | docker login --password-stdin`, "echo ready | tee log; docker login --password-stdin",
		},
	})
	checkObject(t, Config{}, `{"kind":"ConfigMap","data":{".pgpass":"«db:5432:shop:app:hunter»"}}`)
}

func TestConnectionStrings(t *testing.T) {
	checkTexts(t, map[string][]string{"": {
		"postgres://app:«hunter»@db:5432/shop?sslmode=require", "redis://:«hunter»@cache", "amqp://a:«123456»@mq/",
		"mongodb://a:«p@ss»@h1:1,h2:2/db", "https://a:«p/w#1»@example.com/x", "https://me@example.com:«hunter»@example.com/x",
		"a=http://a:«x»@h,http://b:«y»@h",
		"https://«" + random(ascii.AlnumChars, 32) + "»@sentry.example/1",
		"https://example.com/?a=1&access_token=«abc»&b=2", `https://example.com/?a=1\u0026api_key=«abc»\u0026b=2`,
		"https://example.com/x?sv=1&sig=«ab%2Fc»&se=2", "https://example.com/?X-Amz-Signature=«abc123»",
		"https://example.com/?key=«" + random(ascii.AlnumChars, 24) + "»",
		"https://hooks.slack.com/" + "services/«T0/B0/abc»",
		"jdbc:postgresql://db/shop?user=app&password=«hunter»&ssl=true", "jdbc:oracle:thin:app/«hunter»@db:1521/x",
		"Server=db;User Id=app;Password=«hunter»;Trusted Connection=no", "Password=«hunter»;User Id=app",
		"AccountName=a;AccountKey=«ab+c/d==»;EndpointSuffix=b", "host=db password=«hunter» dbname=shop",
		"app:«hunter»@db:5432/shop", "mysql://app:«hunter»@tcp(db:3306)/shop", "https://«abc»:x-oauth-basic@example.com",
		"password=«hunter» dbname=shop", "app:«p@ss:1»@tcp(db:3306)/shop",
	}})
}

func TestShapes(t *testing.T) {
	tokens := []string{
		jwt(), "AKI" + "A" + random(ascii.UpperChars, 16), "gh" + "p_" + random(ascii.AlnumChars, 36), "glpa" + "t-" + random(ascii.AlnumChars, 20),
		"xox" + "b-1-2-" + random(ascii.AlnumChars, 24), "AIz" + "a" + random(ascii.AlnumChars, 35), "s" + "k-proj-" + random(ascii.AlnumChars, 48),
		"sha256~" + random(ascii.AlnumChars, 43), "hv" + "s." + random(ascii.AlnumChars, 24), "$2" + "y$10$" + random(ascii.AlnumChars, 53),
		"K1" + "0" + random("0123456789abcdef", 64) + "::server:" + random(ascii.LowerChars, 32),
	}
	for _, token := range tokens {
		for _, around := range []string{"%", "got % today.", `"a\n%"`, "a=%&b", "https://example.com/%/x", "key-% "} {
			if token[0] != '$' || !strings.Contains(around, "/") {
				checkText(t, Config{}, strings.Replace(around, "%", "«"+token+"»", 1))
			}
		}
	}
}

func TestPrivateKeysInText(t *testing.T) {
	key := privateKey()
	lines := strings.Split(key, "\n")
	stamped := func(lines []string) string { return strings.Join(lines, "\n"+stamp) }
	keyDER, certificate := keyPair(t)
	checkTexts(t, map[string][]string{
		"whole": {
			certificate + "\n«" + key + "»\n" + certificate,
			"tls:\n  pem: |\n    «" + strings.Join(lines, "\n    ") + "»\n  port: 1\n",
			`x "«` + strings.Join(lines, `\n`) + `»\n"`, "KEY=«" + strings.Join(lines, " ") + "»",
			stamp + "loaded «" + stamped(lines) + "»\n" + stamp + "ready\n",
			"«" + pemBlock("PGP PRIVATE KEY BLOCK", "abc") + "»",
		},
		"cut": {
			stamp + "«" + stamped(lines[2:]) + "»\n" + stamp + "ready\n",
			"«" + lines[1][50:] + "\n" + stamp + stamped(lines[2:]) + "»\n",
			"INFO «" + strings.Join(lines[2:], "\nINFO ") + "»\n",
			stamp + "«" + stamped(lines[:3]) + "»\n" + stamp + "killed by signal\n",
			`"«` + strings.Join(lines[:3], `\n`) + `»..."`,
		},
		"encoded": {
			"blob ‹«" + key + "»› end", "der: ‹«" + keyDER + "»›",
		},
	})
	wrapped := strings.ReplaceAll(strings.TrimSpace(strings.Split(pemBlock("X", key), armor)[2]), "\n", "\n  ")
	got := newRedactor(t, testKey, Config{}).text([]byte("blob: |\n  "+wrapped+"\nnext: 1\n"), inLogs)
	checkEqual(t, "wrapped base64", string(got.data), "blob: |\n  "+encodeBase64(testKey.marker(key))+"\nnext: 1\n")
}

func TestEncodedText(t *testing.T) {
	checkTexts(t, map[string][]string{"": {
		"echo ‹user=app\npassword=«hunter»\n› | base64 -d",
		`x ‹{"auths":{"registry.example":{"auth":"«` + encodeBase64("user:pass") + `»"}}}›`,
		"twice ‹‹postgres://app:«hunter»@db››",
		"‹«" + gzipped(t, "password=hunter") + "»›",
		"‹" + gzipped(t, "nothing to hide") + "›",
		"‹«" + gzipped(t, strings.Repeat("a", 1<<20)) + "»›",
		"‹«" + gzipped(t, gzipped(t, "too deep")) + "»›",
		"data:," + url.PathEscape("a b\npassword=") + "«hunter»",
	}})
}

func TestSecretsSpelledOutInText(t *testing.T) {
	checkTexts(t, map[string][]string{"": {
		"kind: ConfigMap\ndata:\n  a: b\n---\napiVersion: v1\ndata:\n  phrase: ‹«hunter»›\nkind: Secret\nmetadata:\n  name: s\n",
		"cat <<EOF\n  kind: Secret\n  stringData:\n    a: \"«x y»\"\n    b: |\n      «c: d\n      e»\n    f: ${F}\n  type: Opaque\nEOF",
		"items:\n- kind: Secret\n  data:\n    a: ‹«x»›\n- kind: ConfigMap\n  data:\n    a: b\n",
		"kind: ConfigMap\ndata:\n  all.yaml: |\n    kind: Secret\n    stringData:\n      a: «x»\n  b: c\n",
		"kind: Secret\nstringData: {a: «x», b: \"«y»\"}\n",
		`Response Body: {"kind":"Secret","data":{"a":"‹«x»›","b":"‹«y»›"},"type":"Opaque"}` + "\n" + `other {"data":{"a":"b"}}`,
		`msg="{\"stringData\":{\"a\":\"«x»\"},\"kind\":\"Secret\"}"`,
		"got {\n  \"data\": {\n    \"a\": \"‹«x»›\"\n  },\n  \"kind\": \"Secret\",\n  \"type\": \"Opaque\"\n}",
	}})
}

func TestHarmlessTextSurvives(t *testing.T) {
	_, certificate := keyPair(t)
	checkTexts(t, map[string][]string{
		"messages": {
			`secret "db" not found`, `secrets "db-password" is forbidden: User "system:serviceaccount:a:token" cannot get`,
			"couldn't find key password in Secret ns/db", "couldn't find key DB_PASSWORD in Secret shop/db-v2",
			"failed to fetch token: connection refused", "token: connection refused", "failed to get token: EOF",
			`password authentication failed for user "app"`, "Access denied for user 'a'@'b' (using password: YES)",
			"get token: oauth2: cannot fetch token: 401 Unauthorized", `fetch token: Post "https://a/token": timeout`,
			"open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file or directory",
			`MountVolume.SetUp failed for volume "default-token-x7k2p" : secret "a" not found`,
			`references non-existent secret key: password`, "references non-existent secret key: tls.crt",
			"references non-existent secret key: db-password2",
			"invalid password: too short", "error reading password: interrupted", "spec.password: Required value",
			"invalid bearer token, token has expired", `WWW-Authenticate: Bearer realm="https://a",scope="b"`,
			"token: x509: certificate signed by unknown authority", "token: Forbidden", "auth: 10.0.0.1:443 refused",
			"Unexpected token: '<'", "get token: HTTP/1.1 500", `password: secret "db" not found`, "Password:\nsorry",
			"Password changed", "Enter password: ", "the --password flag is deprecated", "identified by name",
			"expected " + beginArmor + "PRIVATE KEY" + armor + " at the start\nnext line",
			`Back-off pulling image "example.com/token:v2"`, `Pulling image "vault-secret:1.2"`, "dial auth:8080",
			`Failed to pull image "token:stable"`, `Failed to pull image "api-token:3f2a9c1"`,
			"failed to authorize: failed to fetch anonymous token: unexpected status: 403",
			`0/3 nodes are available: 1 node(s) had untolerated taint {token: gpu1}`,
			"Unable to retrieve some image pull secrets (regcred); attempting to pull",
			"--- PASS: TestThing (0.01s)", "PASS: 12 FAIL: 0", "pass=1 fail=2", "second pass: 25 files",
			`sync of secret "db-password": failed to get`, `volume "api-token": timeout`, "sync secret: shop/db-7f9c", "Created secret: db1", `secret="shop/tls" key="shop/web-7dcb4f97d5-dp7fj"`,
		},
		"references": {
			"password=${DB_PASSWORD}", "password=$DB_PASSWORD", "--password=$(DB_PASSWORD)", `password: "{{ .Values.password }}"`,
			"password: {{ .Values.password | quote }}", "TOKEN=$(cat /var/run/token)", `TOKEN="$(cat "$FILE")"`, "password=%s",
			"postgres://app:$(DB_PASSWORD)@db", "postgres://app:${PW}@db", `-H "Authorization: Bearer $TOKEN"`, `mysql -p"$PW"`,
			"--token-auth-file=/etc/tokens.csv", "password_file: pw.txt", "existingSecret: db", "secretName: abc123",
			"tokenUrl: https://example.com/token", "clientSecret: $oidc.clientSecret", "password: <your password>",
			"  DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
			`password = os.environ["PW"]`, "token = getToken()", "password = settings.db_password()", `: "${PASSWORD:?must be set}"`,
			`[ "$PASSWORD" = "" ]`, `if password == "" {`, "--tls-private-key-file /etc/tls.key", "--default-tls-secret=shop/wildcard",
			"tls_key: server.key", "secret: db-credentials", "token: __SERVICEACCOUNT_TOKEN__", "password=$password",
		},
		"settings": {
			"TOKEN_TTL=3600", "PASSWORD_ENABLED=true", "token: 30m", "password: \"\"", "password:\n  type: string", "password=\nuser=app",
			"automountServiceAccountToken: false", "PasswordAuthentication no", "password_encryption = scram-sha-256",
			"proxy_pass http://backend;", "fastcgi_pass backend;", "auth: basic", "max_tokens=100000", "PWD=/srv",
			"psql --no-password shop", "docker run -p 80:80 app", "mysql -P3306 -p shop", "sudo: ALL=(ALL) NOPASSWD:ALL",
			"-initial-cluster-token etcd-1", "checksum/secret: " + random("0123456789abcdef", 64), `echo "password: " && read "x"`,
			"auth={map[]} err=a", "AutomountServiceAccountToken:(*bool)(nil), A:1", "secrets: []", "tokens: []", "secrets: [db1, registry2]", "      pwd -P", `--client-key="$key_file"`, "tls.key: <base64 key>",
			"authorization: Webhook", "credentials: include", "topologyKey: kubernetes.io/hostname",
		},
		"addresses": {
			"https://example.com:8443/users/me@example.com", "https://example.com?to=me@example.com", "ssh://git@example.com/a.git",
			"docker-pullable://example.com:5000/app@sha256:" + random("0123456789abcdef", 64),
			"docker-pullable://app:v1@sha256:" + random("0123456789abcdef", 64),
			"Runtime:containerd://1.5.2,Kubelet:v1.21.1,Images:[a@b]", "http://[::1]:80/a@b", "ssh://git@example.com:22/a", "git@example.com:22",
			"arn:aws:secretsmanager:eu-west-1:1:secret:db-a1b2c3",
		},
		"public": {
			certificate, "‹" + certificate + "›", "sshKey: ssh-rsa AAAA" + random(ascii.AlnumChars, 60), "publicKey: " + random(ascii.AlnumChars, 44),
			"task-" + random(ascii.LowerChars, 40), "sk-a-name-that-is-long-enough-to-be-a-token",
		},
		"masks": {
			"password=***HIDDEN***", "https://a:****@example.com", "postgres://***HIDDEN***:***HIDDEN***@db", "token: <redacted>",
			`"password":"[REDACTED]"`, "password=[FILTERED]", "password: ***TOKEN_PASSWORD_A1B2***", "Authorization: Bearer <masked>",
			"password: 12 bytes long", "password: ‹12 bytes long›", "password:  12 bytes", "client-key-data: DATA+OMITTED",
		},
	})
}

func TestNumberInJSONLineStaysValid(t *testing.T) {
	got := newRedactor(t, testKey, Config{}).text([]byte(`{"password":123456,"tokens":1234567}`), inLogs)
	checkEqual(t, "line", string(got.data), `{"password":"`+testKey.marker("123456")+`","tokens":1234567}`)
}
