package redact

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/redact/internal/ascii"
	"cmt/snapshot/skim"
)

func checkObjects(t *testing.T, groups map[string][]string) {
	t.Helper()
	for name, templates := range groups {
		t.Run(name, func(t *testing.T) {
			for _, template := range templates {
				checkObject(t, Config{}, template)
			}
		})
	}
}

func secretWith(annotation, value string) string {
	return `{"kind":"Secret","metadata":{"annotations":{"` + annotation + `":` + skim.Quote(value) + `}}}`
}

func env(name, value string) string {
	return `{"env":[{"name":"` + name + `","value":"` + value + `"}]}`
}

func TestSecrets(t *testing.T) {
	const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	_, certificate := keyPair(t)
	checkObjects(t, map[string][]string{
		"values": {
			`{"data":{"user":"‹«app»›","empty":"","word":"‹«hidden»›","flag":"‹«true»›","name":"‹«$(X)»›"},"kind":"Secret","stringData":{"a":"«app»"}}`,
			`{"kind":"Secret","data":{"a":"‹«` + "\x00\xff" + `»›","b":null,"managedFields":"‹«x»›"}}`,
			`{"kind":"Secret","type":"helm.sh/release.v1","data":{"release":"‹«` + encodeBase64(gzipped(t, "{}")) + `»›"}}`,
			`{"kind":"Secret","data":{"a":"‹«x»›","a":"‹«y»›"},"d\u0061ta":{"b":"‹«z»›"}}`,
		},
		"certificates": {
			`{"kind":"Secret","data":{"tls.crt":"‹` + certificate + "\n" + `›","tls.key":"‹«` + privateKey() + `»›"}}`,
			`{"kind":"Secret","data":{"tls.crt":"‹«` + privateKey() + "»\n" + certificate + "\n«pin 1234»" + `›"}}`,
			`{"kind":"Secret","data":{"ca.crt":"‹«no certificate»›"}}`,
			`{"webhooks":[{"clientConfig":{"caBundle":"‹` + certificate + "\n«" + privateKey() + `»›"}}]}`,
		},
		"copies": {
			secretWith(lastApplied, `{"kind":"Secret","metadata":{"name":"s"},"stringData":{"phrase":"«one»"}}`+"\n"),
			secretWith("kapp.k14s.io/original", `{"data":{"phrase":"‹«one»›"}}`),
			secretWith(lastApplied, "«{stringData: {phrase: on»"),
			secretWith("kapp.k14s.io/original-diff", "«- path: /data/a»"),
			secretWith("objectset.rio.cattle.io/applied", "«"+encodeBase64(gzipped(t, "{}"))+"»"),
			secretWith("banzaicloud.com/last-applied", "«UEsDBA==»"),
			secretWith("openshift.io/token-secret.value", "«plain»"),
			secretWith("example.com/copy", "«"+encodeBase64(gzipped(t, `{"data":{"a":"eA=="}}`))+"»"),
			secretWith("kubernetes.io/service-account.name", "default"),
		},
		"embedded": {
			`{"kind":"Template","objects":[{"kind":"Secret","data":{"a":"‹«x»›"}},{"kind":"ConfigMap","data":{"a":"x"}}]}`,
			`{"spec":{"template":{"type":"Opaque","data":{"a":"‹«x»›","b":"{{ .b }}"}}}}`,
			`{"spec":{"list":{"kind":"SecretList","items":[{"data":{"a":"‹«x»›"}}]}}}`,
		},
		"masks": {
			`{"kind":"Secret","data":{"a":"***HIDDEN***","b":"‹12 bytes long›","c":"‹***HIDDEN***›"}}`,
			`{"kind":"Secret","data":"***HIDDEN***"}`,
		},
	})
}

func TestEnvValues(t *testing.T) {
	for name, value := range map[string]string{
		"DB_PASSWORD": "123456", "PGPASSWORD": "postgres", "SMTP_PASS": "two words", "MYSQL_PWD": "$uper1", "ADMIN_PW": "/x7",
		"JWT_SECRET": "secret", "MY_SECRET": "top-secret", "GITHUB_TOKEN": "abc", "API_KEY": "abc", "APIKEY": "abc",
		"AWS_SECRET_ACCESS_KEY": "abc", "SECRET_KEY_BASE": "abc", "STRIPE_KEY": "hunter2", "REDIS_AUTH": "hunter",
		"RABBITMQ_ERLANG_COOKIE": "abc", "DB_PASSWORD_2": "abc", "PASSWORD_PROD": "abc", "PASSWORD_ADMIN": "hunter2",
		"TOKEN_GITHUB": random(ascii.AlnumChars, 20), "GF_SECURITY_ADMIN_PASSWORD": "admin", "spring.datasource.password": "abc",
		"GOOGLE_CREDENTIALS": `{}x`, "VAULT_SECRET_ID": random(ascii.AlnumChars, 20),
	} {
		checkObject(t, Config{}, env(name, "«"+value+"»"))
	}
	for name, value := range map[string]string{
		"TOKEN_TTL": "3600", "PASSWORD_ENABLED": "true", "ALLOW_EMPTY_PASSWORD": "yes", "DB_PASSWORD": "$(OTHER)",
		"DB_PASSWORD_FILE": "pw", "DB_SECRET_NAME": "db1", "EXISTING_SECRET": "db1", "TLS_SECRET": "wildcard", "IMAGE_PULL_SECRET": "regcred",
		"GOOGLE_APPLICATION_CREDENTIALS": "/var/secrets/key.json", "TOKEN_URL": "https://example.com", "AUTH": "oidc",
		"KEYCLOAK_URL": "keycloak", "PARTITION_KEY": "user1", "ROUTING_KEY": "orders.created", "BYPASS": "cache", "MONKEY": "a1",
		"AUTHOR": "me1", "TOKENIZER": "bert1", "PASSWORD": "", "PASSWORD_MIN_LENGTH": "12", "PUBLIC_KEY": random(ascii.AlnumChars, 40),
		"REFRESH_TOKEN": "15m", "API_TOKEN": "***HIDDEN***", "PASSTHROUGH": "a1", "WEBHOOK_SECRET": "webhook-server-cert",
	} {
		checkObject(t, Config{}, env(name, value))
	}
}

func TestFields(t *testing.T) {
	generated := random(ascii.AlnumChars, 32)
	checkObjects(t, map[string][]string{
		"arguments": {
			`{"args":["--password","«two words»","--token=«a b»","--user","app","--password","--verbose"]}`,
			`{"command":["sh","-c","PGPASSWORD=«hunter» psql && run --token «abc»"]}`,
			`{"args":["-h","db","-p«hunter»"],"command":["/usr/bin/mysql"]}`,
			`{"exec":{"command":["redis-cli","-a","«hunter»","ping"]}}`,
			`{"command":["curl","-u","app:«hunter»","-H","Authorization: Bearer «abc»"]}`,
			`{"args":["--no-password","shop","--token-auth-file","tokens","--password","$(PW)","-p","8080","--secret","db-tls"]}`,
		},
		"pairs": {
			`{"httpHeaders":[{"name":"Authorization","value":"Bearer «abc»"},{"value":"«abc»","name":"X-Api-Key"},{"name":"Accept","value":"a"}]}`,
			`{"parameters":[{"name":"auth.password","value":"«abc»"},{"name":"token","default":"«abc»","description":"The token"}]}`,
			`{"patch":[{"op":"add","path":"/spec/password","value":"«abc»"}],"params":[{"key":"password","values":["«a»"]}]}`,
			`{"kind":"Setting","metadata":{"name":"smtp-password"},"value":"«abc»"}`,
		},
		"ConfigMaps": {
			`{"kind":"ConfigMap","data":{"password":"«abc»","password.txt":"«abc»","token.sh":"echo hi","secrets.yaml":"a: b","name":"x"}}`,
			`{"kind":"ConfigMap","data":{"a.json":"{\n  \"db\": {\"value\": \"«abc»\", \"name\": \"password\"}\n}\n"}}`,
			`{"kind":"ConfigMap","data":{"release":"‹«` + gzipped(t, `{"config":{"a":"b"}}`) + `»›"},"metadata":{"labels":{"owner":"helm"}}}`,
			`{"kind":"ConfigMap","data":{"sealed":"«` + strings.ReplaceAll(pemBlock("PRIVATE KEY", "abc"), "\n", " ") + `»"}}`,
			`{"kind":"ConfigMap","binaryData":{"logo":"‹` + "\x89PNG\x00" + `›","store":"‹«` + "\xfe\xed\xfe\xed\x00" + `»›",` +
				`"ini":"‹password=«abc»›","password":"‹«abc»›"}}`,
		},
		"custom resources": {
			`{"spec":{"values":{"auth":{"rootPassword":"«abc»","existingSecret":"db","username":"app"},"minio":{"secretKey":"«minioadmin»"}}}}`,
			`{"image":{"pullPassword":"«abc»"},"s3":{"path":"a","secretKey":"«abc»"},"param":{"name":"db","key":"password","value":"«abc»"}}`,
			`{"spec":{"set":{"db.password":"«abc»"},"valuesContent":"db:\n  password: «abc»\n"}}`,
			`{"spec":{"passwords":{"alice":"«abc»"},"apiKeys":["«abc»"],"password":{"value":"«abc»"},"secrets":{"db":"«` + generated + `»"}}}`,
			`{"parameters":{"restuserkey":"«` + generated + `»","csi.storage.k8s.io/node-stage-secret-name":"ceph1"}}`,
			`{"kind":"Route","spec":{"tls":{"key":"«abc»","termination":"edge"}}}`,
			`{"kind":"OAuthClient","secret":"«abc»","additionalSecrets":["«def»"]}`,
			`{"kind":"OAuthAccessToken","authorizeToken":"«abc»","refreshToken":"«def»"}`,
			`{"kind":"BuildConfig","spec":{"triggers":[{"github":{"secret":"«abc»"}}]}}`,
			`{"files":[{"path":"/a","contents":{"source":"data:,%7B%22auth%22:%22«dXNlcjpwYXNz»%22%7D"}}],"passwd":{"users":[{"passwordHash":"«abc»"}]}}`,
			`{"files":[{"path":"/etc/iscsi/password","contents":{"source":"«data:,abc»"},"mode":384}]}`,
			`{"status":{"state":{"terminated":{"message":"dial postgres://a:«abc»@db failed"}}}}`,
			`{"metadata":{"annotations":{"example.com/api-key":"«abc»","proxy.istio.io/overrides":` + skim.Quote(env("TOKEN", "«abc»")) + `}}}`,
		},
		"harmless": {
			`{"metadata":{"name":"password:x","labels":{"token":"abc","password":"` + generated + `"}},"spec":{"selector":{"token":"abc"}}}`,
			`{"tolerations":[{"key":"token","value":"abc"}],"taints":[{"key":"password","value":"abc"}],"topologyKey":"zone1"}`,
			`{"env":[{"name":"PASSWORD","valueFrom":{"secretKeyRef":{"name":"` + generated + `","key":"` + generated + `"}}}]}`,
			`{"volumes":[{"secret":{"secretName":"a1","items":[{"key":"` + generated + `","path":"password"}]}}],"imagePullSecrets":[{"name":"a1"}]}`,
			`{"password":{"name":"db1","key":"pw1"},"passwordSecret":{"secretName":"db","password":"password"},"secret":"db","tlsSecret":"tls1"}`,
			`{"data":[{"secretKey":"db1","remoteRef":{"key":"` + generated + `"}}],"credentialsSecret":"s3","secrets":["db","db2"]}`,
			`{"image":"token:abc","images":{"infraImageKey":"example.com/a@sha256:` + random("0123456789abcdef", 64) + `"}}`,
			`{"schema":{"openAPIV3Schema":{"properties":{"password":{"default":"abc","description":"as in password=abc"}}}}}`,
			`{"automountServiceAccountToken":false,"password":null,"token":123456,"serviceAccountToken":{"audience":"` + generated + `"}}`,
			`{"annotations":{"checksum/secret":"` + generated + `","nginx.ingress.kubernetes.io/auth-secret":"users1","cert-manager.io/inject-ca-from-secret":"a/b"}}`,
			`{"kind":"Ingress","spec":{"tls":[{"secretName":"a"}]},"sidecar":{"credentialName":"a1"}}`,
			`{"data":{"jws-kubeconfig-abcdef":"` + strings.Split(jwt(), ".")[0] + ".." + generated + `"}}`,
		},
	})
}

func TestHelmReleaseInConfigMapIsCountedAsOne(t *testing.T) {
	input, _ := expand(`{"kind":"ConfigMap","data":{"release":"‹` + gzipped(t, "{}") + `›"},"metadata":{"labels":{"OWNER":"TILLER"}}}`)
	got := newRedactor(t, testKey, Config{}).object(snapshot.Object{JSON: []byte(input)})
	checkEqual(t, "counts", got.markers.byName(), map[string]int{"Helm releases": 1})
}

func TestNumbersStayNumbers(t *testing.T) {
	redact := func(text string) int32 {
		got := newRedactor(t, testKey, Config{}).object(snapshot.Object{JSON: []byte(text)})
		checkEqual(t, "counts", got.markers.byName(), map[string]int{"other fields": 1})
		var spec struct {
			Password int32 `json:"password"`
		}
		if err := json.Unmarshal(got.data, &spec); err != nil {
			t.Fatal(err)
		}
		return spec.Password
	}
	if first, second := redact(`{"password":123456}`), redact(`{"password":654321}`); first >= 0 || first == second {
		t.Errorf("two passwords became %d and %d", first, second)
	}
}

func TestSecretStillDecodes(t *testing.T) {
	got := newRedactor(t, testKey, Config{}).object(snapshot.Object{
		JSON: []byte(`{"kind":"Secret","data":{"a":"eA==","b":"not base64!"},"stringData":{"c":"x"}}`),
	})
	var secret corev1.Secret
	if err := json.Unmarshal(got.data, &secret); err != nil {
		t.Fatal(err)
	}
	checkEqual(t, "data", string(secret.Data["a"]), testKey.marker("x"))
	checkEqual(t, "data that was not base64", string(secret.Data["b"]), testKey.marker("not base64!"))
	checkEqual(t, "stringData", secret.StringData["c"], testKey.marker("x"))
}

func TestWhatWasHarmlessInOnePlaceIsJudgedAgainInAnother(t *testing.T) {
	const value = "correct horse battery staple, and then enough words to be remembered"
	r := newRedactor(t, testKey, Config{})
	for _, test := range []struct {
		key  string
		gone bool
	}{{"greetings", false}, {"passwords", true}, {"greetings", false}, {"passwords", true}} {
		o := snapshot.Object{JSON: []byte(`{"spec":{"` + test.key + `":["` + value + `"]}}`)}
		result := r.object(o)
		if gone := !strings.Contains(string(result.data), value); gone != test.gone || (result.markers != counts{}) != gone {
			t.Errorf("%s became %s, with the markers %v", o.JSON, result.data, result.markers)
		}
	}
}
